#pragma once

#include "filters/passes/tone.hpp"

// Ways to find the level that parts dark from light.

namespace clfilter {

enum class ThresholdMethod { otsu, li, triangle };

/// The triangle method looks at the heights of single bins, so floats get no more than these.
constexpr int triangle_bins = 256;

/// The last bin that is dark.
int last_dark_bin(const Histogram& histogram, ThresholdMethod method);

namespace reference {

/// The same for whole numbers in rising order.
double last_dark(const std::vector<double>& samples, ThresholdMethod method);

} // namespace reference
} // namespace clfilter
