#pragma once

#include "graph/rules.hpp"

#include <algorithm>
#include <cstdlib>

namespace clfilter {

/// The coordinate inside 0..size-1 that stands for `at`, under the rule clamp or mirror.
inline int coordinate_inside(int at, int size, Border border) {
    const int period = std::max(2 * (size - 1), 1);
    const int phase = std::abs(at) % period;
    return border == Border::mirror ? std::min(phase, period - phase) : std::clamp(at, 0, size - 1);
}

} // namespace clfilter
