#pragma once

#include <cmath>
#include <vector>

namespace clfilter {

/// For each row of the pixels within `radius` of a centre, how far it reaches to each side.
inline std::vector<int> disk_half_widths(int radius) {
    std::vector<int> half_widths;
    for (int dy = -radius; dy <= radius; ++dy)
        half_widths.push_back(static_cast<int>(std::sqrt(radius * radius - dy * dy)));
    return half_widths;
}

} // namespace clfilter
