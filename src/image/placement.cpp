#include "image/placement.hpp"

#include "image/orientation.hpp"

#include <cmath>
#include <utility>

namespace clfilter {

Point Placement::inverse(Point point) const {
    const Point step{point.x - origin.x, point.y - origin.y};
    // Along the axes, one division each keeps whole numbers whole.
    if (across.y == 0)
        return {step.x / across.x, step.y / down.y};
    if (across.x == 0)
        return {step.y / across.y, step.x / down.x};
    const double area = across.x * down.y - across.y * down.x;
    return {(step.x * down.y - step.y * down.x) / area,
            (step.y * across.x - step.x * across.y) / area};
}

Point Placement::pixel_size() const {
    // A slanted pixel must not turn 300 dpi into 299.99999999999994.
    const auto length = [](Point step) {
        const double exact = std::hypot(step.x, step.y);
        return step.x == 0 || step.y == 0 ? exact : std::round(exact * 1e12) / 1e12;
    };
    return {length(across), length(down)};
}

Placement upright_placement(const Extent& stored, int orientation) {
    Placement placement;
    if (mirrors_columns(orientation)) {
        placement.origin.x = stored.width;
        placement.across.x = -1;
    }
    if (mirrors_rows(orientation)) {
        placement.origin.y = stored.height;
        placement.down.y = -1;
    }
    if (swaps_axes(orientation))
        std::swap(placement.across, placement.down);
    return placement;
}

} // namespace clfilter
