#include "engine/shared/script.hpp"

#include "base/sizes.hpp"
#include "engine/commands.hpp"
#include "engine/shared/entry_point.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// What kernels/engine/clear.cl stores at once.
constexpr std::size_t cleared_vector = 16;

Argument address_at(std::size_t offset) {
    if (offset % shared_unit != 0)
        throw std::logic_error("a value in a script is not aligned");
    return static_cast<std::int32_t>(offset / shared_unit);
}

/// A launch whose program is not built yet.
struct Draft {
    KernelCall call;
    int rows = 1;
    std::function<void(Arguments&)> set_arguments;
};

Draft clearing(const Graph& graph, std::size_t offset, std::size_t bytes) {
    const auto count = static_cast<int>(divide_up(bytes, cleared_vector));
    return {{.name = "engine/clear",
             .columns = count,
             .tile = graph.tuned(Tile{65536, 1}, Tile{1, 1, {512, 1}})},
            1,
            [offset, count](Arguments& arguments) {
                arguments.set_array("out", address_at(offset), Scalar::u32, Arguments::Use::write);
                arguments.set("count", count);
            }};
}

void write_call(Script::Launch& launch, const Arguments& arguments) {
    launch.call.clear();
    launch.pointers.clear();
    for (const int side : {0, 1})
        launch.call.push_back(
            static_cast<std::int32_t>(launch.range.global.at(side) / launch.range.local.at(side)));
    const std::span<const Argument> values = arguments.values();
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t at = launch.call.size();
        if (arguments.signature().parameters[i].space == AddressSpace::global)
            launch.pointers.push_back(at);
        const std::string_view bytes = values[i].bytes();
        launch.call.resize(at + bytes.size() / sizeof(std::int32_t));
        std::memcpy(&launch.call[at], bytes.data(), bytes.size());
    }
}

} // namespace

Script::Script(Executor& executor, const Graph& graph, const std::vector<RowSource*>& sources)
    : graph_(graph), layout_(script_layout(graph).value()) {
    write_launches(executor);
    write_transfers(sources);
}

void Script::write_launches(Executor& executor) {
    const auto place_of = [this](NodeId id) {
        return ValuePlace{address_at(layout_.values[id].offset), layout_.values[id].plane};
    };
    std::size_t next_table = 0;
    const auto add_table = [&](const Table& table) {
        const std::size_t offset = next_table;
        next_table += round_up(table.bytes(), shared_unit);
        table.fill(uploads_.emplace_back(Upload{offset, Bytes(table.bytes())}).bytes.data());
        return address_at(offset);
    };

    std::vector<Draft> drafts;
    for (NodeId id = 0; id < std::ssize(layout_.values); ++id) {
        const Graph::Node& node = graph_.nodes()[id];
        const ScriptLayout::Value& value = layout_.values[id];
        const auto* kernel = std::get_if<KernelCall>(&node.call);
        if (!kernel || value.bytes == 0)
            continue;
        // An uploaded plane comes with its row of zeros.
        for (const Input& input : node.inputs)
            if (const ScriptLayout::Value& read = layout_.values[input.node];
                input.reach.border == Border::zero && read.offset >= layout_.uploaded)
                drafts.push_back(
                    clearing(graph_, read.offset + read.plane->place_offset(read.plane->capacity),
                             read.plane->pitch));
        if (kernel->cleared_bytes > 0)
            drafts.push_back(clearing(graph_, value.offset, kernel->cleared_bytes));
        const Schedule::Task task{id, {0, node.height()}};
        drafts.push_back({*kernel, value.plane ? node.height() : kernel->array_rows,
                          [&, task](Arguments& arguments) {
                              set_constants(arguments, node.constants, add_table);
                              set_values(arguments, graph_, node.inputs, task, place_of);
                          }});
        if (node.margin > 0)
            drafts.push_back({margins_call(graph_, *value.plane), node.height(),
                              [&, task](Arguments& arguments) {
                                  arguments.set("margin", node.margin);
                                  set_values(arguments, graph_, {}, task, place_of);
                              }});
    }

    std::vector<ProgramRequest> requests;
    for (const Draft& draft : drafts)
        requests.emplace_back(request_for(graph_, draft.call)).is_shared = true;
    const std::vector<const Program*> programs = executor.engine().builtin_programs(requests);
    for (std::size_t i = 0; i < drafts.size(); ++i) {
        const KernelCall& call = drafts[i].call;
        Arguments arguments(*programs[i], requests[i].kernel());
        drafts[i].set_arguments(arguments);
        Launch launch{.program = programs[i],
                      .kernel = shared_name(requests[i].kernel()),
                      .needs_own_height = !call.tile.rows_compiled_in};
        launch.range = cover(call, drafts[i].rows,
                             executor.kernel(*launch.program, launch.kernel).largest_group());
        for (int round = 0; round < call.rounds; ++round) {
            if (call.rounds > 1)
                arguments.set("round", round);
            write_call(launch, arguments);
            launches_.push_back(launch);
        }
    }
}

void Script::write_transfers(const std::vector<RowSource*>& sources) {
    for (NodeId id = 0; id < std::ssize(layout_.values); ++id) {
        const Pass& pass = graph_.nodes()[id];
        const ScriptLayout::Value& value = layout_.values[id];
        const auto new_upload = [&]() -> Bytes& {
            return uploads_.emplace_back(Upload{value.offset, Bytes(value.bytes)}).bytes;
        };
        const auto* taker = std::get_if<ArraySink>(&pass.call);
        if (const auto* source = std::get_if<Source>(&pass.call)) {
            read_rows(*sources.at(source->index), new_upload().data(), *value.plane, pass.height());
        } else if (const auto* host = std::get_if<HostCall>(&pass.call); host && value.bytes > 0) {
            host->run({}, new_upload());
        } else if (taker || std::holds_alternative<Sink>(pass.call)) {
            const ScriptLayout::Value& read = layout_.values[pass.inputs[0].node];
            downloads_.push_back({read.offset, read.bytes, taker ? taker->used_bytes : nullptr});
            sinks_.push_back(id);
        }
    }
}

void Script::deliver(const std::vector<RowSink*>& sinks) {
    for (std::size_t i = 0; i < sinks_.size(); ++i) {
        const std::span<const std::uint8_t> bytes = downloads_[i].bytes;
        if (const auto* taker = std::get_if<ArraySink>(&graph_.nodes()[sinks_[i]].call))
            taker->read([&](std::size_t offset, std::size_t size) {
                if (offset + size > bytes.size())
                    throw std::logic_error("an array's sink fetches more than it said it uses");
                return bytes.subspan(offset, size);
            });
    }
    for (std::size_t i = 0; i < sinks_.size(); ++i) {
        const Pass& pass = graph_.nodes()[sinks_[i]];
        if (const auto* sink = std::get_if<Sink>(&pass.call))
            sinks.at(sink->index)
                ->write(rows_at(downloads_[i].bytes.data(),
                                *layout_.values[pass.inputs[0].node].plane, pass.height()));
    }
}

} // namespace clfilter
