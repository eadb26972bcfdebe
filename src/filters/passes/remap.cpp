#include "filters/passes/remap.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace clfilter {

void add_remap(Graph& graph, const std::vector<int>& columns, const std::vector<int>& rows,
               bool transposed) {
    const Extent given = graph.current();
    const Extent result{static_cast<int>(columns.size()), static_cast<int>(rows.size()),
                        given.format};
    Reach reach = Reach::whole(given.height);
    if (!transposed && std::is_sorted(rows.begin(), rows.end()))
        reach.rows = [rows](RowRange range) {
            return RowRange{rows[range.begin], rows[range.end - 1] + 1};
        };
    // A transposing tile is near to square, so that it uses all of each cache line that it reads.
    const Tile tile = transposed ? graph.tuned(Tile{64, 32}, Tile{1, 4, {32, 8}})
                                 : graph.tuned(Tile{32768, 1}, Tile{1, 4, {128, 1}});
    graph.add({{{graph.last(), reach}},
               result,
               BuiltinCall{"remap",
                           {fmt::format("PIXEL_BYTES={}", given.format.pixel_bytes())},
                           result.width,
                           tile,
                           {columns, rows, transposed ? 1 : 0}}});
}

std::vector<int> coordinates(int first, int count, bool reversed) {
    std::vector<int> result(count);
    std::iota(result.begin(), result.end(), first);
    if (reversed)
        std::reverse(result.begin(), result.end());
    return result;
}

} // namespace clfilter
