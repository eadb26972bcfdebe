#pragma once

#include "base/random.hpp"
#include "image/image.hpp"

#include <array>

namespace clfilter {

enum class Content {
    noise,    ///< Every value equally likely.
    extremes, ///< Only black and white, which drive sums to their limits.
    smooth,   ///< Slopes with slight noise, on which edge filters do not saturate.
    patches,  ///< Flat rectangles, some of them transparent.
    cutout,   ///< Noise that is opaque but for a hole, since a blur has a way of its own for that.
};
inline constexpr std::array content_names{"noise", "extremes", "smooth", "patches", "cutout"};

/// Floats may be negative or above 1, and every third image of them has a few that are not finite.
/// Their alpha is from 0 to 1.
Image make_test_image(const Extent& extent, Content content, std::uint64_t seed);

/// The same for a user's kernel, whose floats are all finite, and often negative or large.
Image make_kernel_test_image(const Extent& extent, Content content, std::uint64_t seed);

/// A width and height near where vectors, tiles and groups end; mostly small, and now and then
/// long.
std::pair<int, int> awkward_size(Random& random);

} // namespace clfilter
