#pragma once

#include "image/metadata.hpp"

#include <cstdint>

namespace clfilter {

inline constexpr double centimetres_an_inch = 2.54;
inline constexpr double inches_a_metre = 100 / centimetres_an_inch;

/// The density of pixels that lie at `placement` in a picture of this `density`. What they show
/// keeps its physical size.
Density placed(Density density, const Placement& placement);

/// A numerator and a denominator, each from 1 to `largest`, whose quotient is close to `value`.
std::array<std::uint32_t, 2> nearest_fraction(double value, std::uint32_t largest);

} // namespace clfilter
