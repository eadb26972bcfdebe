#pragma once

#include "image/colour/tagging.hpp"

// Colour spaces that are given by numbers and not by a profile: cICP, or gAMA and cHRM.

namespace clfilter {

/// The x and y of white, red, green and blue.
using Chromaticities = std::array<double, 8>;
inline constexpr Chromaticities srgb_chromaticities{0.3127, 0.329, 0.64, 0.33,
                                                    0.3,    0.6,   0.15, 0.06};

struct StatedSpace {
    enum class Curve { srgb, power, pq, hlg };

    Chromaticities chromaticities = srgb_chromaticities;
    Curve curve = Curve::srgb;
    double power = 1;
    bool is_narrow = false; ///< Black is at level 16, and white at 235.
    bool is_known = true;   ///< False if the numbers mean nothing to us.

    [[nodiscard]] bool is_hdr() const { return curve == Curve::pq || curve == Curve::hlg; }
    /// For a sample from 0 to 1. White paper has 1, and HDR goes beyond that.
    [[nodiscard]] double light(double sample) const;
    /// The other way.
    [[nodiscard]] double sample(double light) const;

    friend bool operator==(const StatedSpace&, const StatedSpace&) = default;
};

inline constexpr StatedSpace adobe_rgb{
    {0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06}, StatedSpace::Curve::power, 563 / 256.0};

/// Nothing if the profile counts: cICP overrides a profile, which overrides sRGB, which overrides
/// gAMA and cHRM.
std::optional<StatedSpace> stated_space(const ColourTagging& tagging);

/// With the numbers of ITU-T H.273, for RGB of full range.
PngChunk cicp_chunk(int primaries, int curve);
/// gAMA and cHRM.
std::vector<PngChunk> chunks_for(const Chromaticities& chromaticities, double power);

/// sRGB's curve and its inverse. They go on above 1, and are mirrored below 0.
double light_from_srgb(double sample);
double srgb_from_light(double light);

} // namespace clfilter
