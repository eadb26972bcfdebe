#include "image/colour/chunks.hpp"

#include "base/bytes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace clfilter {
namespace {

using Curve = StatedSpace::Curve;

constexpr double chunk_unit = 100000;

/// Nothing for codes that are not known here. 2 means "unspecified".
std::optional<StatedSpace> space_of_codes(std::string_view codes) {
    static const std::map<std::uint32_t, Chromaticities> primaries{
        {1, srgb_chromaticities},
        {2, srgb_chromaticities},
        {4, {0.310, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08}},
        {5, {0.3127, 0.329, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06}},
        {6, {0.3127, 0.329, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07}},
        {7, {0.3127, 0.329, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07}},
        {9, {0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046}},
        {11, {0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}},
        {12, {0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}},
        {22, {0.3127, 0.329, 0.63, 0.34, 0.295, 0.605, 0.155, 0.077}}};
    // Television's curves (1, 6, 14 and 15) say how a camera encodes, not how a screen shows it.
    static const std::map<std::uint32_t, std::pair<Curve, double>> curves{
        {1, {Curve::srgb, 1}},    {2, {Curve::srgb, 1}},  {4, {Curve::power, 2.2}},
        {5, {Curve::power, 2.8}}, {6, {Curve::srgb, 1}},  {8, {Curve::power, 1}},
        {13, {Curve::srgb, 1}},   {14, {Curve::srgb, 1}}, {15, {Curve::srgb, 1}},
        {16, {Curve::pq, 1}},     {18, {Curve::hlg, 1}}};
    const auto colours = primaries.find(big_endian(codes, 0, 1));
    const auto curve = curves.find(big_endian(codes, 1, 1));
    if (colours == primaries.end() || curve == curves.end())
        return std::nullopt;
    return StatedSpace{colours->second, curve->second.first, curve->second.second,
                       big_endian(codes, 3, 1) == 0};
}

/// Programs write a gamma of 1/2.2 and sRGB's primaries where they mean sRGB.
StatedSpace space_of_numbers(const PngChunk* gamma, const PngChunk* chroma) {
    StatedSpace space;
    Chromaticities given = srgb_chromaticities;
    for (std::size_t i = 0; chroma && i < given.size(); ++i)
        given.at(i) = big_endian(chroma->data, 4 * i, 4) / chunk_unit;
    const auto near = [](double a, double b) { return std::abs(a - b) <= 0.01; };
    if (!std::ranges::equal(given, srgb_chromaticities, near))
        space.chromaticities = given;
    const double exponent = gamma ? big_endian(gamma->data, 0, 4) / chunk_unit : 0;
    if (exponent > 0 && (!near(exponent, 1 / 2.2) || space.chromaticities != srgb_chromaticities)) {
        space.curve = Curve::power;
        space.power = 1 / exponent;
    }
    return space;
}

double hlg_scene_light(double v) {
    return v <= 0.5 ? v * v / 3 : (std::exp((v - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

} // namespace

double StatedSpace::light(double sample) const {
    const double v = std::clamp(is_narrow ? (sample * 255 - 16) / 219 : sample, 0.0, 1.0);
    // ITU-R BT.2100 has both curves, and BT.2408 puts white paper at 203 cd/m2, or 75% of HLG.
    if (curve == Curve::pq) {
        const double root = std::pow(v, 1 / 78.84375);
        return std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root),
                        1 / 0.1593017578125) *
               10000 / 203;
    }
    if (curve == Curve::hlg)
        return std::pow(hlg_scene_light(v) / hlg_scene_light(0.75), 1.2);
    return curve == Curve::power ? std::pow(v, power) : light_from_srgb(v);
}

double StatedSpace::sample(double light) const {
    const double l = std::max(light, 0.0);
    double v = curve == Curve::power ? std::pow(l, 1 / power) : srgb_from_light(l);
    if (curve == Curve::pq) {
        const double root = std::pow(l * 203 / 10000, 0.1593017578125);
        v = std::pow((0.8359375 + 18.8515625 * root) / (1 + 18.6875 * root), 78.84375);
    } else if (curve == Curve::hlg) {
        const double scene = std::pow(l, 1 / 1.2) * hlg_scene_light(0.75);
        v = scene <= 1.0 / 12 ? std::sqrt(3 * scene)
                              : 0.17883277 * std::log(12 * scene - 0.28466892) + 0.55991073;
    }
    return is_narrow ? (v * 219 + 16) / 255 : v;
}

std::optional<StatedSpace> stated_space(const ColourTagging& tagging) {
    const auto find = [&](std::string_view type) -> const PngChunk* {
        const auto found = std::ranges::find(tagging.chunks, type, &PngChunk::type);
        return found == tagging.chunks.end() ? nullptr : &*found;
    };
    const PngChunk* codes = find("cICP");
    if (const auto space = codes ? space_of_codes(codes->data) : std::nullopt)
        return space;
    if (!tagging.icc.empty())
        return std::nullopt;
    if (codes)
        return StatedSpace{.is_known = false};
    return find("sRGB") ? StatedSpace() : space_of_numbers(find("gAMA"), find("cHRM"));
}

PngChunk cicp_chunk(int primaries, int curve) {
    return {"cICP", {static_cast<char>(primaries), static_cast<char>(curve), 0, 1}};
}

std::vector<PngChunk> chunks_for(const Chromaticities& chromaticities, double power) {
    const auto bytes = [](double value) {
        return number_bytes(std::llround(value * chunk_unit), 4, Endian::big);
    };
    std::string places;
    for (const double value : chromaticities)
        places += bytes(value);
    return {{"gAMA", bytes(1 / power)}, {"cHRM", places}};
}

double light_from_srgb(double sample) {
    const double size = std::abs(sample);
    return std::copysign(size <= 0.04045 ? size / 12.92 : std::pow((size + 0.055) / 1.055, 2.4),
                         sample);
}

double srgb_from_light(double light) {
    const double size = std::abs(light);
    return std::copysign(size <= 0.0031308 ? 12.92 * size : 1.055 * std::pow(size, 1 / 2.4) - 0.055,
                         light);
}

} // namespace clfilter
