#include "engine/commands.hpp"

#include "base/sizes.hpp"
#include "engine/shared/entry_point.hpp"

namespace clfilter {
namespace {

using Use = Arguments::Use;

KernelCall margins_call(const Graph& graph, const PlaneLayout& plane) {
    return {.name = "engine/margins",
            .defines = {fmt::format("PIXEL_BYTES={}", plane.extent.format.pixel_bytes())},
            .columns = 2 * plane.margin,
            .tile = graph.tuned(Tile{1024, 64}, Tile{1, 1, {4, 32}})};
}

/// With a call's name and its defines, this decides its program.
struct Tuning {
    Tuning(const Graph& graph, const Tile& tile)
        : shape(graph.shape()), columns(tile.columns), rows(tile.rows_compiled_in ? tile.rows : 1) {
    }

    Shape shape;
    int columns;
    int rows;
};

void write_key(const Graph& graph, const KernelCall& call, EntryKind entry, std::string& key) {
    static_assert(std::has_unique_object_representations_v<Tuning>);
    const Tuning tuning(graph, call.tile);
    key.assign(reinterpret_cast<const char*>(&tuning), sizeof tuning);
    key.append(1, static_cast<char>(entry)).append(call.name);
    for (const std::string& define : call.defines)
        key.append(1, '\0').append(define);
}

} // namespace

ProgramRequest request_for(const Graph& graph, const KernelCall& call) {
    std::vector<std::string> defines = call.defines;
    const auto [shape, columns, rows] = Tuning(graph, call.tile);
    defines.emplace_back(shape == Shape::gpu ? "SHAPE_GPU" : "SHAPE_CPU");
    defines.push_back(fmt::format("TILE_COLUMNS={}", columns));
    defines.push_back(fmt::format("TILE_ROWS={}", rows));
    return {call.name, std::move(defines), call.users_text};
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

int BuiltinLaunch::aim(const Graph& graph, const Schedule::Task& task, const PlaceOf& place_of) {
    Arguments& bound = arguments.value();
    const auto set = [&](const std::string& name, NodeId id, RowRange rows, Border border,
                         Use use) {
        const ValuePlace place = place_of(id);
        if (place.layout)
            bound.set_plane(name, place.address, place.layout->info(rows, border), use);
        else
            bound.set_array(name, place.address,
                            std::get<ArrayExtent>(graph.nodes()[id].output).element, use);
    };
    for (const Input& input : inputs)
        set(input.name, input.node, rows_read(graph, input, task.rows), input.reach.border,
            Use::read);
    const Graph::Node& node = graph.nodes()[task.node];
    set("out", task.node, task.rows, node.margin_border, Use::write);
    return node.plane() ? task.rows.size() : call.array_rows;
}

void BuiltinLaunch::for_each_round(
    int rows, const std::function<void(const Arguments&, const NdRange&)>& start) {
    const NdRange range = cover(call, rows, kernel->largest_group());
    for (int round = 0; round < call.rounds; ++round) {
        if (call.rounds > 1)
            arguments.value().set("round", round);
        start(arguments.value(), range);
    }
}

NodeCommands lower(const Graph& graph, NodeId id, const PlaceOf& place_of) {
    const Graph::Node& node = graph.nodes()[id];
    NodeCommands commands;
    for (const Input& input : node.inputs)
        if (const auto& read = place_of(input.node).layout;
            read && input.reach.border == Border::zero)
            commands.once.push_back({input.node, read->place_offset(read->capacity), read->pitch});
    if (const auto* kernel = std::get_if<KernelCall>(&node.call)) {
        if (kernel->cleared_bytes > 0)
            commands.each_task.emplace_back(Clear{id, 0, kernel->cleared_bytes});
        commands.each_task.emplace_back(BuiltinLaunch{*kernel, node.inputs, node.constants});
    } else {
        commands.each_task.emplace_back(HostWork());
    }
    // A source's margins are filled as it is uploaded.
    if (node.margin > 0 && !std::holds_alternative<Source>(node.call))
        commands.each_task.emplace_back(BuiltinLaunch{
            margins_call(graph, place_of(id).layout.value()), {}, {{"margin", node.margin}}});
    return commands;
}

void bind_launches(std::span<BuiltinLaunch* const> launches, Executor& executor, const Graph& graph,
                   EntryKind entry, const std::function<Argument(const Table&)>& address_of) {
    // A small picture's thread would spend more time on these requests than the device on its work.
    std::vector<Executor::BoundKernel*> bound;
    std::vector<Executor::BoundKernel*> unknown;
    std::vector<ProgramRequest> requests;
    std::string key;
    bound.reserve(launches.size());
    for (const BuiltinLaunch* launch : launches) {
        write_key(graph, launch->call, entry, key);
        if (bound.emplace_back(&executor.remembered(key))->kernel)
            continue;
        unknown.push_back(bound.back());
        requests.emplace_back(request_for(graph, launch->call)).is_shared =
            entry == EntryKind::shared;
    }
    const std::vector<const Program*> programs = executor.builtin_programs(requests);
    for (std::size_t i = 0; i < requests.size(); ++i) {
        const std::string name = requests[i].kernel();
        *unknown[i] = {
            programs[i],
            &executor.kernel(*programs[i], requests[i].is_shared ? shared_name(name) : name),
            &signature_in(*programs[i], name)};
    }
    for (std::size_t i = 0; i < launches.size(); ++i) {
        BuiltinLaunch& launch = *launches[i];
        launch.program = bound[i]->program;
        launch.kernel = bound[i]->kernel;
        Arguments& arguments = launch.arguments.emplace(*bound[i]->signature);
        for (const auto& [parameter, value] : launch.constants) {
            if (const auto* table = std::get_if<Table>(&value))
                arguments.set_array(parameter, address_of(*table), table->element, Use::read);
            else if (const auto* real = std::get_if<float>(&value))
                arguments.set(parameter, *real);
            else
                arguments.set(parameter, std::get<std::int32_t>(value));
        }
    }
}

} // namespace clfilter
