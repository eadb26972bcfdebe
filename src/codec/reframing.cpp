#include "codec/reframing.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

Point size_of(const Extent& extent) {
    return {1.0 * extent.width, 1.0 * extent.height};
}

Area scaled(const Area& area, Point factor) {
    return {{area.low.x * factor.x, area.low.y * factor.y},
            {area.high.x * factor.x, area.high.y * factor.y}};
}

} // namespace

Reframing::Reframing(const Metadata& metadata, const Extent& written)
    : placement_(metadata.placement), orientation_(metadata.orientation),
      written_(size_of(written)),
      stored_(metadata.stored.width > 0 ? size_of(metadata.stored) : written_) {}

bool Reframing::keeps_shares() const {
    const Point corner = placement_(written_);
    return !turns() && placement_.origin == Point{} &&
           std::hypot(corner.x - stored_.x, corner.y - stored_.y) < 1e-3;
}

std::optional<Area> Reframing::pixels(const Area& area) const {
    Area whole{{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
    for (const double x : {area.low.x, area.high.x}) {
        for (const double y : {area.low.y, area.high.y}) {
            const Point corner = placement_.inverse({x, y});
            whole = {{std::min(whole.low.x, corner.x), std::min(whole.low.y, corner.y)},
                     {std::max(whole.high.x, corner.x), std::max(whole.high.y, corner.y)}};
        }
    }
    const Area left{{std::max(0.0, whole.low.x), std::max(0.0, whole.low.y)},
                    {std::min(written_.x, whole.high.x), std::min(written_.y, whole.high.y)}};
    const auto remains = [](double length, bool had_none) {
        return length > 0 || (had_none && length == 0);
    };
    if (remains(left.size().x, whole.size().x == 0) && remains(left.size().y, whole.size().y == 0))
        return left;
    return std::nullopt;
}

std::optional<Area> Reframing::shares(const Area& area) const {
    if (const auto left = pixels(scaled(area, stored_)))
        return scaled(*left, {1 / written_.x, 1 / written_.y});
    return std::nullopt;
}

} // namespace clfilter
