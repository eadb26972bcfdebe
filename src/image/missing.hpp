#pragma once

#include "base/scalar.hpp"

#include <cmath>

namespace clfilter {

/// The number that stands for a sample without data, which GDAL calls nodata. It holds for each
/// colour and band apart, and never for alpha. A picture that has one also takes NaN for missing.
struct Missing {
    float value = NAN;
    Scalar type = Scalar::f32; ///< What the samples will be rounded to in their file.
    double stated = value;     ///< Before it was rounded to a float.

    [[nodiscard]] bool marks(double sample) const { return sample == value || std::isnan(sample); }
};

} // namespace clfilter
