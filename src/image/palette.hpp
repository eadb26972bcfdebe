#pragma once

#include "image/image.hpp"

namespace clfilter {

/// Red, green, blue and alpha.
using Rgba = std::array<std::uint8_t, 4>;

struct Indexed {
    std::vector<Rgba> palette; ///< The more transparent come first.
    std::vector<std::uint8_t> indices;
    bool is_exact = true;
};

/// Gives each pixel the nearest of at most `most` colours, from 1 to 256, with no dithering. If
/// they have no more than that, no pixel changes. Otherwise those that are clear stay so, and those
/// that are opaque get an opaque colour if there are at least three.
Indexed with_palette(std::span<const Rgba> pixels, int most);

/// Of a picture of RGB8 or RGBA8.
void append_pixels(std::vector<Rgba>& pixels, ConstRows rows, PixelFormat format);

/// The most that a writer takes which holds a few such pictures, and finds their palette.
std::size_t palette_memory(const Extent& extent);

} // namespace clfilter
