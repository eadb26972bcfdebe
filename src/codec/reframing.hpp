#pragma once

#include "image/metadata.hpp"

namespace clfilter {

/// A rectangle by its top left and bottom right corners. It may be a single point.
struct Area {
    Point low;
    Point high;

    static Area around(Point centre, Point size) {
        return {{centre.x - size.x / 2, centre.y - size.y / 2},
                {centre.x + size.x / 2, centre.y + size.y / 2}};
    }
    [[nodiscard]] Point centre() const { return {(low.x + high.x) / 2, (low.y + high.y) / 2}; }
    [[nodiscard]] Point size() const { return {high.x - low.x, high.y - low.y}; }
};

/// Takes positions in the page that metadata describes to the picture that is written.
class Reframing {
public:
    Reframing(const Metadata& metadata, const Extent& written);

    [[nodiscard]] const Placement& placement() const { return placement_; }
    /// That of the written rows, in EXIF's numbering.
    [[nodiscard]] int orientation() const { return orientation_; }
    [[nodiscard]] Point stored_size() const { return stored_; }
    [[nodiscard]] Point written_size() const { return written_; }

    /// Whether any pixel was cut off or has another position.
    [[nodiscard]] bool moves() const { return placement_ != Placement{} || stored_ != written_; }
    /// Whether it turns or mirrors the page.
    [[nodiscard]] bool turns() const { return !placement_.is_upright(); }
    /// Whether a position that is given as a share of the width and height still holds.
    [[nodiscard]] bool keeps_shares() const;

    /// The part of `area` that is left, in written pixels; nothing if it was cut off.
    [[nodiscard]] std::optional<Area> pixels(const Area& area) const;
    /// The same for an area that is given, and returned, in shares of the width and height.
    [[nodiscard]] std::optional<Area> shares(const Area& area) const;

private:
    Placement placement_;
    int orientation_;
    Point written_;
    Point stored_;
};

} // namespace clfilter
