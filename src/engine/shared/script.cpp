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

/// A lane has no commands but launches.
BuiltinLaunch clearing(const Graph& graph, const Clear& clear) {
    const auto count = static_cast<int>(divide_up(clear.bytes, cleared_vector));
    return {.call = {.name = "engine/clear",
                     .columns = count,
                     .tile = graph.tuned(Tile{65536, 1}, Tile{1, 1, {512, 1}})},
            .constants = {{"count", count}}};
}

Script::SharedCall call_of(const BuiltinLaunch& made, const Arguments& arguments,
                           const NdRange& range) {
    Script::SharedCall launch{made.program, shared_name(arguments.signature().name), range,
                              !made.call.tile.rows_compiled_in};
    const std::span<const Argument> values = arguments.values();
    launch.call.reserve(2 + values.size() * sizeof(PlaneInfo) / sizeof(std::int32_t));
    launch.pointers.reserve(values.size());
    for (const int side : {0, 1})
        launch.call.push_back(
            static_cast<std::int32_t>(launch.range.global.at(side) / launch.range.local.at(side)));
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t at = launch.call.size();
        if (arguments.signature().parameters[i].space == AddressSpace::global)
            launch.pointers.push_back(at);
        const std::string_view bytes = values[i].bytes();
        launch.call.resize(at + bytes.size() / sizeof(std::int32_t));
        std::memcpy(&launch.call[at], bytes.data(), bytes.size());
    }
    return launch;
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
        uploads_.push_back({offset, executor.engine().tables().on_host(table)});
        return address_at(offset);
    };

    struct Step {
        BuiltinLaunch launch;
        NodeId node;
        std::optional<std::size_t> cleared; ///< The offset, if it stands for a Clear.
    };
    std::vector<Step> steps;
    steps.reserve(2 * layout_.values.size());
    const auto add_clear = [&](const Clear& clear) {
        // What is uploaded comes with its zeros.
        if (const std::size_t start = layout_.values[clear.node].offset; start >= layout_.uploaded)
            steps.push_back({clearing(graph_, clear), clear.node, start + clear.offset});
    };
    for (NodeId id = 0; id < std::ssize(layout_.values); ++id) {
        if (layout_.values[id].bytes == 0)
            continue;
        NodeCommands commands = lower(graph_, id, place_of);
        std::ranges::for_each(commands.once, add_clear);
        for (DeviceCommand& command : commands.each_task) {
            if (const auto* clear = std::get_if<Clear>(&command))
                add_clear(*clear);
            else if (auto* launch = std::get_if<BuiltinLaunch>(&command))
                steps.push_back({std::move(*launch), id});
        }
    }

    std::vector<BuiltinLaunch*> launches(steps.size());
    std::ranges::transform(steps, launches.begin(), [](Step& step) { return &step.launch; });
    launches_.reserve(2 * steps.size());
    bind_launches(launches, executor, graph_, EntryKind::shared, add_table);
    for (Step& step : steps) {
        if (step.cleared)
            step.launch.arguments.value().set_array("out", address_at(*step.cleared), Scalar::u32,
                                                    Arguments::Use::write);
        const Schedule::Task whole{step.node, {0, graph_.nodes()[step.node].height()}};
        step.launch.for_each_round(step.cleared ? 1 : step.launch.aim(graph_, whole, place_of),
                                   [&](const Arguments& arguments, const NdRange& range) {
                                       launches_.push_back(call_of(step.launch, arguments, range));
                                   });
    }
}

void Script::write_transfers(const std::vector<RowSource*>& sources) {
    for (NodeId id = 0; id < std::ssize(layout_.values); ++id) {
        const Pass& pass = graph_.nodes()[id];
        const ScriptLayout::Value& value = layout_.values[id];
        const auto new_upload = [&]() -> Bytes& {
            const auto bytes = std::make_shared<Bytes>(value.bytes);
            uploads_.push_back({value.offset, bytes});
            return *bytes;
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

void Script::copy_uploads_to(std::uint8_t* start) const {
    for (const Upload& upload : uploads_)
        std::ranges::copy(*upload.bytes, start + upload.offset);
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
