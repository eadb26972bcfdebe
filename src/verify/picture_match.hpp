#pragma once

#include "image/image.hpp"
#include "image/measure/tolerance.hpp"

#include <string>

namespace clfilter {

/// What a user's kernel is held to.
struct MatchRules {
    /// For integers it counts in stored values. Floats may differ by 1e-5 of the largest unless a
    /// part of it is set.
    Tolerance tolerance;
    int ignored_border = 0;
    double least_size = 0; ///< Of the number that a relative tolerance is a share of.
    double unit = 1;       ///< What 1 of an absolute tolerance is in floats.
};

/// Two pictures in one format, and the first sample in which they differ.
struct Match {
    Image expected;
    Image actual;
    std::optional<std::string> cause;
};

/// Grey equals the same grey as RGB, and no alpha equals opaque. Floats are rounded to meet
/// integers. A NaN matches only a NaN.
Match match_pictures(Image expected, Image actual, const MatchRules& rules);

/// The first NaN inside the border, in words.
std::optional<std::string> first_not_number(const Image& image, int ignored_border);
/// Of its finite colours.
double largest_size(const Image& image);

} // namespace clfilter
