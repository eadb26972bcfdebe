#include "engine/execution.hpp"

#include "base/sizes.hpp"

#include <algorithm>

namespace clfilter {
namespace {

const ArrayExtent& array_of(const Graph& graph, NodeId id) {
    return std::get<ArrayExtent>(graph.nodes()[id].output);
}

} // namespace

Execution::Execution(Executor& executor, std::vector<RowSource*> sources, const RunOptions& options)
    : executor_(executor), sources_(std::move(sources)), options_(options) {}

Execution::~Execution() {
    executor_.transfer().cancel();
}

Graph Execution::new_graph() {
    return executor_.new_graph(options_, std::bind_front(&Execution::evaluate, this));
}

Bytes Execution::evaluate(const Graph& graph, const Array& result) {
    if (std::ranges::count(graph.nodes(), Graph::Node::Kept::wanted, &Graph::Node::kept) > 0)
        run(graph);
    return executor_.transfer().download(slots_[result.node].buffer, 0, result.bytes());
}

void Execution::finish(const Graph& graph, std::vector<RowSink*> sinks) {
    sinks_ = std::move(sinks);
    run(graph);
}

void Execution::run(const Graph& graph) {
    const Schedule schedule = make_schedule(
        graph, options_.strip_rows > 0 ? options_.strip_rows
                                       : preferred_strip_rows(graph, executor_.engine().traits()));
    prepare(graph, schedule);
    perform(graph, schedule.tasks);
    review();
}

void Execution::prepare(const Graph& graph, const Schedule& schedule) {
    // What an earlier stage streamed through is no part of this one's footprint.
    if (!slots_.empty() && graph.has_waited()) {
        executor_.queue().finish();
        executor_.kept_buffers_.clear();
    }
    slots_.resize(graph.nodes().size());
    std::vector<NodeId> fresh;
    std::vector<BuiltinLaunch*> launches;
    for (NodeId id = 0; id < std::ssize(slots_); ++id) {
        const Graph::Node& node = graph.nodes()[id];
        if (node.kept == Graph::Node::Kept::made) {
            slots_[id].commands = {}; // Their arguments would keep the inputs' buffers alive.
            continue;
        }
        Slot& slot = slots_[id] = {};
        if (schedule.capacities[id] == 0) {
            slot.commands.each_task.emplace_back(HostWork()); // A sink holds nothing.
            continue;
        }
        fresh.push_back(id);
        if (node.plane())
            slot.layout.emplace(node, schedule.capacities[id]);
        if (const auto* external = std::get_if<ExternalCall>(&node.call))
            slot.runner = external->work->start(executor_);
        slot.commands = lower(graph, id, std::bind_front(&Execution::place_of, this));
        for (DeviceCommand& command : slot.commands.each_task)
            if (auto* launch = std::get_if<BuiltinLaunch>(&command))
                launches.push_back(launch);
    }
    bind_launches(launches, executor_, graph, EntryKind::own,
                  [&](const Table& table) { return executor_.table(table); });
    executor_.trim_tables();
    // Only now, since the compiler needs memory too.
    for (const NodeId id : fresh)
        allocate(id, graph.nodes()[id]);
    for (const NodeId id : fresh)
        for (const Clear& clear : slots_[id].commands.once)
            executor_.queue().zero(slots_[clear.node].buffer, clear.offset, clear.bytes);
}

void Execution::allocate(NodeId id, const Pass& pass) {
    Slot& slot = slots_[id];
    const std::size_t bytes =
        slot.layout ? slot.layout->bytes() : std::get<ArrayExtent>(pass.output).bytes();
    if (!options_.guard_seed) {
        slot.buffer = executor_.node_buffer(id, bytes);
        return;
    }
    // Wide enough for a tile's worth of stray rows to land in it.
    const std::size_t band = (slot.layout ? slot.layout->place_offset(16) : 0) + 4 * kibibyte;
    slot.buffer = slot.guard
                      .emplace(executor_.engine().context(), executor_.queue(), bytes, band,
                               *options_.guard_seed + id)
                      .buffer();
}

void Execution::perform(const Graph& graph, std::span<const Schedule::Task> tasks) {
    Queue& queue = executor_.queue();
    std::unique_lock<std::mutex> turn;
    for (const Schedule::Task& task : tasks) {
        executor_.call().throw_if_cancelled();
        for (DeviceCommand& command : slots_[task.node].commands.each_task) {
            if (std::holds_alternative<HostWork>(command)) {
                turn = {};
                do_host_work(graph, task, &task == &tasks.back() ? nullptr : &task + 1);
                continue;
            }
            if (!turn)
                turn = queue.take_turn();
            if (const auto* clear = std::get_if<Clear>(&command))
                queue.zero(slots_[clear->node].buffer, clear->offset, clear->bytes);
            else if (auto* launch = std::get_if<BuiltinLaunch>(&command))
                launch->for_each_round(
                    launch->aim(graph, task, std::bind_front(&Execution::place_of, this)),
                    [&](const Arguments& arguments, const NdRange& range) {
                        queue.launch(*launch->kernel, arguments.values(), range);
                    });
        }
    }
}

void Execution::do_host_work(const Graph& graph, const Schedule::Task& task,
                             const Schedule::Task* next) {
    const Pass& pass = graph.nodes()[task.node];
    Slot& slot = slots_[task.node];
    Transfer& transfer = executor_.transfer();
    if (const auto* source = std::get_if<Source>(&pass.call)) {
        transfer.upload(*sources_.at(source->index), {slot.buffer, *slot.layout, task.rows});
    } else if (const auto* sink = std::get_if<Sink>(&pass.call)) {
        const NodeId read = pass.inputs[0].node;
        if (next && next->node != read &&
            std::holds_alternative<Source>(graph.nodes()[next->node].call))
            transfer.expect_upload(
                {slots_[next->node].buffer, *slots_[next->node].layout, next->rows});
        transfer.download(*sinks_.at(sink->index),
                          {slots_[read].buffer, *slots_[read].layout, task.rows});
    } else if (const auto* taker = std::get_if<ArraySink>(&pass.call)) {
        taker->read(
            std::bind_front(&Transfer::view, &transfer, slots_[pass.inputs[0].node].buffer));
    } else if (const auto* host = std::get_if<HostCall>(&pass.call)) {
        run_on_host(graph, *host, task.node);
    } else {
        std::vector<Operand> inputs;
        for (const Input& input : pass.inputs) {
            const Slot& read = slots_[input.node];
            inputs.push_back(
                {read.buffer, read.layout, rows_read(graph, input, task.rows), read.runner.get()});
        }
        slot.runner->compute(inputs, {slot.buffer, slot.layout, task.rows});
    }
}

void Execution::run_on_host(const Graph& graph, const HostCall& call, NodeId id) {
    Transfer& transfer = executor_.transfer();
    std::vector<Bytes> inputs;
    for (const Input& input : graph.nodes()[id].inputs)
        inputs.push_back(
            transfer.download(slots_[input.node].buffer, 0, array_of(graph, input.node).bytes()));
    Bytes output(array_of(graph, id).bytes());
    call.run(inputs, output);
    transfer.upload(output, slots_[id].buffer);
}

void Execution::review() {
    for (std::size_t id = 0; id < slots_.size(); ++id) {
        const Slot& slot = slots_[id];
        if (slot.runner)
            for (Doubt& doubt : slot.runner->finish())
                if (std::ranges::count(doubts_, doubt.text, &Doubt::text) == 0)
                    doubts_.push_back(std::move(doubt));
        if (const auto breach =
                slot.guard ? slot.guard->breach(executor_.transfer()) : std::nullopt)
            throw Error(Fault::kernel, "a kernel wrote {} of {}", breach->describe(),
                        id == 0 ? "the input" : fmt::format("the output of pass {}", id));
    }
}

} // namespace clfilter
