#pragma once

#include "image/pixel_format.hpp"

namespace clfilter {

struct Point {
    double x = 0;
    double y = 0;

    friend bool operator==(Point, Point) = default;
};

/// Where a picture lies in the one that it was cut, turned or resized from. Coordinates count
/// pixels from the top left corner, so the centre of the first pixel is (0.5, 0.5).
struct Placement {
    Point origin;       ///< Where its top left corner lies.
    Point across{1, 0}; ///< How far a step of one pixel to the right goes there.
    Point down{0, 1};   ///< The same for a step down.

    /// Where `point` of this picture lies in the other.
    [[nodiscard]] Point operator()(Point point) const {
        const Point step = turned(point);
        return {origin.x + step.x, origin.y + step.y};
    }
    /// The placement of a third picture, which lies in this one at `inner`.
    [[nodiscard]] Placement then(const Placement& inner) const {
        return {(*this)(inner.origin), turned(inner.across), turned(inner.down)};
    }
    /// Where `point` of the other picture lies in this one.
    [[nodiscard]] Point inverse(Point point) const;
    /// The width and the height of one of its pixels there.
    [[nodiscard]] Point pixel_size() const;
    /// Whether its rows lie nearer to the other's columns than to its rows.
    [[nodiscard]] bool swaps_axes() const { return across.x * across.x < across.y * across.y; }
    /// Whether it was neither turned, by any angle, nor mirrored.
    [[nodiscard]] bool is_upright() const { return across.x > 0 && down.y > 0 && across.y == 0; }

    friend bool operator==(const Placement&, const Placement&) = default;

private:
    [[nodiscard]] Point turned(Point step) const {
        return {step.x * across.x + step.y * down.x, step.x * across.y + step.y * down.y};
    }
};

/// How a decoder has made a picture smaller: each pixel is the mean of a square of the whole one.
struct Shrinking {
    int factor = 1; ///< The side of that square. If it is 1, the rest means nothing.
    Extent whole;
    /// Where the whole picture begins in the small one. It is not (0, 0) if squares that hang over
    /// its edge have been turned to the top or the left.
    Point corner;
};

/// Of the upright picture in one that is `stored` in an EXIF `orientation`.
Placement upright_placement(const Extent& stored, int orientation);

} // namespace clfilter
