#include "engine/commands.hpp"

#include "base/sizes.hpp"

namespace clfilter {

using Use = Arguments::Use;

ProgramRequest request_for(const Graph& graph, const KernelCall& call) {
    std::vector<std::string> defines = call.defines;
    defines.emplace_back(graph.shape() == Shape::gpu ? "SHAPE_GPU" : "SHAPE_CPU");
    defines.push_back(fmt::format("TILE_COLUMNS={}", call.tile.columns));
    defines.push_back(fmt::format("TILE_ROWS={}", call.tile.rows_compiled_in ? call.tile.rows : 1));
    return {call.name, std::move(defines), call.users_text};
}

KernelCall margins_call(const Graph& graph, const PlaneLayout& plane) {
    return {.name = "engine/margins",
            .defines = {fmt::format("PIXEL_BYTES={}", plane.extent.format.pixel_bytes())},
            .columns = 2 * plane.margin,
            .tile = graph.tuned(Tile{1024, 64}, Tile{1, 1, {4, 32}})};
}

NdRange cover(const KernelCall& call, int rows, std::size_t largest_group) {
    NdRange range{.local = {static_cast<std::size_t>(call.tile.group[0]),
                            static_cast<std::size_t>(call.tile.group[1])}};
    while (range.local[0] * range.local[1] > largest_group)
        range.local[range.local[1] > 1 ? 1 : 0] /= 2;
    range.global = {
        round_up<std::size_t>(divide_up(call.columns, call.tile.columns), range.local[0]),
        round_up<std::size_t>(divide_up(rows, call.tile.rows), range.local[1])};
    return range;
}

void set_constants(Arguments& arguments, const std::vector<Constant>& constants,
                   const std::function<Argument(const Table&)>& address_of) {
    for (const auto& [name, value] : constants) {
        if (const auto* table = std::get_if<Table>(&value))
            arguments.set_array(name, address_of(*table), table->element, Use::read);
        else if (const auto* real = std::get_if<float>(&value))
            arguments.set(name, *real);
        else
            arguments.set(name, std::get<std::int32_t>(value));
    }
}

void set_values(Arguments& arguments, const Graph& graph, const std::vector<Input>& inputs,
                const Schedule::Task& task, const std::function<ValuePlace(NodeId)>& place_of) {
    const auto set = [&](const std::string& name, NodeId id, RowRange rows, Border border,
                         Use use) {
        const ValuePlace place = place_of(id);
        if (place.layout)
            arguments.set_plane(name, place.address, place.layout->info(rows, border), use);
        else
            arguments.set_array(name, place.address,
                                std::get<ArrayExtent>(graph.nodes()[id].output).element, use);
    };
    for (const Input& input : inputs)
        set(input.name, input.node, rows_read(graph, input, task.rows), input.reach.border,
            Use::read);
    set("out", task.node, task.rows, graph.nodes()[task.node].margin_border, Use::write);
}

} // namespace clfilter
