#pragma once

#include "graph/graph.hpp"

namespace clfilter {

/// A call whose items move single pixels as bytes, whatever their format, `rows` rows at a time.
KernelCall moving_call(const Graph& graph, const char* name, const Extent& result, int rows);

/// Moves pixels: output column x and row y come from column `columns[x]` and row
/// `rows[y]`, or, when `transposed`, from row `columns[x]` and column `rows[y]`, which must then
/// be `coordinates`.
Plane add_remap(Graph& graph, const Plane& in, const std::vector<int>& columns,
                const std::vector<int>& rows, bool transposed = false);

struct Box {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

/// `box` must lie inside `in`.
Plane add_crop(Graph& graph, const Plane& in, const Box& box);

/// Sets upright a picture that is stored in an EXIF `orientation`.
Plane add_upright(Graph& graph, const Plane& in, int orientation);

/// `count` coordinates from `first` on, or the same in reverse.
std::vector<int> coordinates(int first, int count, bool reversed = false);

} // namespace clfilter
