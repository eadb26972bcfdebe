#include "filters/passes/box.hpp"

#include "base/sizes.hpp"

#include <limits>

namespace clfilter {
namespace {

/// The one-pass kernel keeps two rows of this many sums: 32 KB, the least local memory of a device.
constexpr int span = 4096;

} // namespace

Plane add_box(Graph& graph, const Plane& in, int radius, BoxResult result,
              std::optional<Border> border) {
    const Border rule = border.value_or(graph.rules().border);
    const int side = 2 * radius + 1;
    const bool raw = result == BoxResult::sum || result == BoxResult::sum_of_squares;
    const double white = in.format.maximum();
    const double largest_sum =
        (white + 1) * side * side * (result == BoxResult::weighted_mean ? white : 1);
    const bool wide = raw || largest_sum > std::numeric_limits<std::uint32_t>::max();
    const Extent sums = in.with_sample(wide ? Sample::u64 : Sample::u32);
    const auto call_of = [&](const char* name) {
        KernelCall call = graph.vector_call(name, in);
        call.defines.emplace_back(wide ? "SUM=ulong" : "SUM=uint");
        call.define_if(result == BoxResult::weighted_mean, "WEIGHTED");
        return call;
    };

    // An item first sums a whole window, so it must go on for at least a window to earn that back.
    const int rows = std::max(side, graph.tuned(256, 32));
    const int halo = side * in.format.channels;
    if (graph.shape() == Shape::cpu && !wide && halo <= span / 4) {
        KernelCall call = call_of("blur/box_cpu");
        const int chunk = (span - halo) / 16 * 16 - 64; // Less what rounding to vectors may add.
        call.define("SPAN", span);
        call.tile = {.rows = rows, .rows_compiled_in = false};
        call.give_each_group(chunk);
        return graph.add({.call = call,
                          .inputs = {{"in", in, Reach::halo(radius + 1, radius, rule)}},
                          .constants = {{"radius", radius}, {"chunk", chunk}},
                          .output = in});
    }

    KernelCall down = call_of("blur/box_columns");
    down.tile = {.columns = graph.tuned(1024, down.tile.columns),
                 .rows = rows,
                 .group = down.tile.group,
                 .rows_compiled_in = false};
    down.define_if(result == BoxResult::sum_of_squares, "SQUARED");
    const Plane columns = graph.add({.call = down,
                                     .inputs = {{"in", in, Reach::halo(0, radius, rule)}},
                                     .constants = {{"radius", radius}},
                                     .output = sums});

    KernelCall across = call_of("blur/box_rows");
    const int share = graph.tuned(in.row_samples(), 16 * divide_up(halo, 16));
    across.columns = divide_up(in.row_samples(), share);
    across.tile = graph.tuned(Tile{}, Tile{.group = {8, 16}});
    across.define_if(raw, "RAW");
    return graph.add({.call = across,
                      .inputs = {{"columns", columns, Reach::halo(radius + 1, 0, rule)}},
                      .constants = {{"radius", radius}, {"share", share}},
                      .output = raw ? sums : in});
}

} // namespace clfilter
