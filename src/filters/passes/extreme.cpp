#include "filters/passes/extreme.hpp"

namespace clfilter {

Plane add_window_extreme(Graph& graph, const Plane& in, const std::vector<int>& half_widths,
                         Extreme keep, Border border) {
    const int rows = static_cast<int>(half_widths.size()) / 2;
    KernelCall call = graph.block_call("rank/extreme", in);
    for (const int half_width : half_widths)
        call.effort += 0.15 * (2 * half_width + 1);
    return graph.add({.call = call,
                      .inputs = {{"in", in, Reach::halo(half_widths[rows], rows, border)}},
                      .constants = {{"half_widths", Table::of(half_widths)},
                                    {"radius", rows},
                                    {"least", keep == Extreme::least ? 1 : 0}},
                      .output = in});
}

Plane add_square_extreme(Graph& graph, const Plane& in, int radius, Extreme keep, Border border) {
    if (radius == 1)
        return graph.add({.call = graph.block_call("rank/extreme_3x3", in, 4),
                          .inputs = {{"in", in, Reach::halo(1, 1, border)}},
                          .constants = {{"least", keep == Extreme::least ? 1 : 0}},
                          .output = in});
    // A square is a column and then a row.
    const Plane columns =
        add_window_extreme(graph, in, std::vector(2 * radius + 1, 0), keep, border);
    return add_window_extreme(graph, columns, {radius}, keep, border);
}

} // namespace clfilter
