#pragma once

#include "filters/passes/remap.hpp"

// Passes that lay a picture on a larger or a turned canvas.

namespace clfilter {

/// What fills the part of a canvas that the picture leaves.
struct Background {
    /// `levels` are those of `Parameter::background`. Without any, it is transparent for a picture
    /// with alpha, and else white.
    Background(const std::vector<double>& levels, PixelFormat picture);
    /// The same, but for a marked `picture` its colours are missing unless they are given. For
    /// Codes, levels are class numbers.
    Background(const std::vector<double>& levels, const Plane& picture);

    /// Those of the pixel.
    [[nodiscard]] Bytes bytes() const;

    PixelFormat format;                 ///< The picture's, with colour or alpha if this needs them.
    std::array<double, 4> pixel{};      ///< In its stored values.
    std::shared_ptr<const Codes> codes; ///< The picture's, with room for its class.
};

/// The part `box` of an endless background, on which `in` lies at (0, 0).
Plane add_canvas(Graph& graph, const Plane& in, const Box& box, const Background& background);

/// The canvas that holds all of a turned picture. It grows alike on both sides, as in Pillow.
Extent turned_extent(const Extent& given, double degrees);

enum class Interpolation { bicubic, nearest };

/// Turns `in` clockwise about its centre, which becomes that of the result. Without a background
/// its edge pixels go on for ever. `nearest` and a marked plane need one, and the result is missing
/// where the nearest sample is.
Plane add_rotation(Graph& graph, const Plane& in, double degrees, int width, int height,
                   const std::optional<Background>& background,
                   Interpolation interpolation = Interpolation::bicubic);

} // namespace clfilter
