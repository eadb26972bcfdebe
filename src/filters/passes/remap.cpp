#include "filters/passes/remap.hpp"

#include "image/orientation.hpp"

#include <algorithm>
#include <numeric>

namespace clfilter {
namespace {

/// Whether each of `columns` is `step` after the one before.
bool advances_by(const std::vector<int>& columns, int step) {
    return std::ranges::adjacent_find(columns, [&](int a, int b) { return b != a + step; }) ==
           columns.end();
}

} // namespace

KernelCall moving_call(const Graph& graph, const char* name, const Extent& result, int rows) {
    KernelCall call = graph.pixel_call(name, result);
    call.defines = {"PIXEL_BYTES=" + std::to_string(result.format.pixel_bytes())};
    call.tile.rows = rows;
    return call;
}

Plane add_remap(Graph& graph, const Plane& in, const std::vector<int>& columns,
                const std::vector<int>& rows, bool transposed) {
    const Extent result{static_cast<int>(columns.size()), static_cast<int>(rows.size()), in.format};
    Reach reach = Reach::whole(in.height);
    if (!transposed && std::ranges::is_sorted(rows))
        reach.rows = [rows](RowRange range) {
            return RowRange{rows[range.begin], rows[range.end - 1] + 1};
        };
    // The kernels move wider numbers as integers of the same size.
    const int size = in.format.pixel_bytes();
    const Extent moved = in.format.bits() <= 16 ? result
                         : size == 8            ? result.with({4, Sample::u16})
                                                : result.with({size, Sample::u8});
    KernelCall call;
    std::vector<Constant> constants{{"rows", Table::of(rows)}};
    if (!transposed && advances_by(columns, 1)) {
        call = graph.block_call("geometry/slide", moved, graph.light_rows());
        constants.push_back({"first", columns.front()});
    } else if (!transposed && advances_by(columns, -1) && size <= 4) {
        // Larger pixels move as fast one at a time.
        call = graph.run_call("geometry/slide", moved, moved.format.channels, graph.light_rows());
        call.defines.emplace_back("MIRRORED");
        constants.push_back({"first", columns.front()});
        // The last run hangs over the left edge, and only a plane with a margin has room there.
        reach.margin = 1;
        reach.border = graph.rules().border;
    } else if (transposed && size <= graph.tuned(4, 8)) {
        // A CPU turns larger pixels faster one at a time. A GPU's warp reads and writes whole
        // sectors of 32 bytes.
        call = graph.run_call("geometry/turn", moved, moved.format.channels, 1);
        call.tile = graph.tuned(Tile{.columns = 256, .rows = 64},
                                Tile{.columns = 4, .rows = 4, .group = {8, 16}});
        constants.push_back({"columns", Table::of(columns)});
    } else {
        // One pixel at a time, from anywhere. A transposing tile is near to square, so that it uses
        // all of each cache line that it reads.
        call = moving_call(graph, "geometry/remap", result, graph.light_rows());
        if (transposed)
            call.tile = {.columns = 64, .rows = 32};
        constants.push_back({"columns", Table::of(columns)});
        constants.push_back({"transposed", transposed ? 1 : 0});
    }
    return graph.add(
        {.call = call, .inputs = {{"in", in, reach}}, .constants = constants, .output = result});
}

Plane add_crop(Graph& graph, const Plane& in, const Box& box) {
    if (box.width == in.width && box.height == in.height)
        return in;
    return add_remap(graph, in, coordinates(box.x, box.width), coordinates(box.y, box.height))
        .placed({.origin = {1.0 * box.x, 1.0 * box.y}});
}

Plane add_upright(Graph& graph, const Plane& in, int orientation) {
    if (orientation == 1)
        return in;
    const std::vector<int> columns = coordinates(0, in.width, mirrors_columns(orientation));
    const std::vector<int> rows = coordinates(0, in.height, mirrors_rows(orientation));
    // NOLINTNEXTLINE(readability-suspicious-call-argument): its rows become columns.
    return (swaps_axes(orientation) ? add_remap(graph, in, rows, columns, true)
                                    : add_remap(graph, in, columns, rows))
        .placed(upright_placement(in, orientation));
}

std::vector<int> coordinates(int first, int count, bool reversed) {
    std::vector<int> result(count);
    std::iota(result.begin(), result.end(), first);
    if (reversed)
        std::reverse(result.begin(), result.end());
    return result;
}

} // namespace clfilter
