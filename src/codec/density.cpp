#include "codec/density.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clfilter {

Density placed(Density density, const Placement& placement) {
    if (placement.swaps_axes())
        std::swap(density.x, density.y);
    density.x /= placement.pixel_size().x;
    density.y /= placement.pixel_size().y;
    return density;
}

std::array<std::uint32_t, 2> nearest_fraction(double value, std::uint32_t largest) {
    const double most = largest;
    if (std::isnan(value) || value <= 1 / most)
        return {1, largest};
    if (value >= most)
        return {largest, 1};
    // The convergents of its continued fraction, up to the last that fits.
    std::array<double, 2> before{0, 1};
    std::array<double, 2> best{1, 0};
    for (double rest = value;;) {
        const double whole = std::floor(rest + 1e-9);
        const std::array next{whole * best[0] + before[0], whole * best[1] + before[1]};
        if (std::max(next[0], next[1]) > most)
            break;
        before = std::exchange(best, next);
        if (rest - whole < 1e-9 || std::abs(best[0] / best[1] - value) < value * 1e-12)
            break;
        rest = 1 / (rest - whole);
    }
    return {static_cast<std::uint32_t>(std::max(best[0], 1.0)),
            static_cast<std::uint32_t>(std::max(best[1], 1.0))};
}

} // namespace clfilter
