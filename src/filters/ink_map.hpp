#pragma once

#include "filters/passes/remap.hpp"
#include "image/image.hpp"

namespace clfilter {

/// Ink is darker than what lies 1, 2 or 4 times this many pixels away.
int ink_stroke(const Extent& page);

namespace reference {
/// The brightest of those pixels in the direction (`dx`, `dy`).
int paper_beside(const Image& levels, int x, int y, int dx, int dy);
} // namespace reference

/// Where a page has ink, in small square cells. A filter asks it before it cuts anything off.
class InkMap {
public:
    enum class Ink {
        strokes, ///< What is darker than both of its sides. The edge of a frame is not.
        edges,   ///< The dark side of any edge, and so the outline of a solid area too.
    };

    /// Measures on the device, and waits for that. `in` is kept.
    static InkMap wait_for(Graph& graph, const Plane& in, Ink ink);
    /// The same in plain loops, for references.
    static InkMap in(const Image& image, Ink ink);

    /// The cells that are `chosen` and hold ink.
    [[nodiscard]] std::vector<Box> inked(const std::function<bool(const Box&)>& chosen) const;
    [[nodiscard]] int cell_side() const { return side_; }

private:
    explicit InkMap(const Extent& page);
    [[nodiscard]] Box cell(std::size_t index) const;

    Extent page_;
    int side_;
    int columns_;
    int rows_;
    Bytes contrasts_; ///< Row after row; see kernels/scan/ink_cells.cl.
};

} // namespace clfilter
