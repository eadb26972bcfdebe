#pragma once

#include "engine/commands.hpp"
#include "engine/executor.hpp"
#include "engine/guarded_buffer.hpp"
#include "engine/pass_runner.hpp"
#include "graph/schedule.hpp"

namespace clfilter {

/// One graph on the device: its buffers and kernels, and the streams at its ends. Streams are given
/// in the order in which their nodes were added, and must outlive it.
class Execution {
public:
    Execution(Executor& executor, std::vector<RowSource*> sources, const RunOptions& options);
    Execution(const Execution&) = delete;
    Execution& operator=(const Execution&) = delete;
    ~Execution();

    /// An empty graph whose plans may wait for results, which this object then works out.
    [[nodiscard]] Graph new_graph();
    /// The evaluator of such a graph.
    Bytes evaluate(const Graph& graph, const Array& result);
    /// For the stages that follow.
    void set_strip_rows(int rows) { options_.strip_rows = rows; }
    /// For a source that a plan has added since the last wait.
    void add_source(RowSource& source) { sources_.push_back(&source); }
    /// Streams all that is left of the sources through `graph` into `sinks`.
    void finish(const Graph& graph, std::vector<RowSink*> sinks);

    // The steps of that, for a caller that repeats tasks.
    void prepare(const Graph& graph, const Schedule& schedule);
    void perform(const Graph& graph, std::span<const Schedule::Task> tasks);
    /// Gathers the doubts. A kernel Error if a guard band was written to.
    void review();

    [[nodiscard]] const std::vector<Doubt>& doubts() const { return doubts_; }

private:
    /// What a node has on the device.
    struct Slot {
        Buffer buffer;
        std::optional<PlaneLayout> layout; ///< Nothing for an array.
        std::optional<GuardedBuffer> guard;
        NodeCommands commands;
        std::shared_ptr<PassRunner> runner;
    };

    void run(const Graph& graph);
    void allocate(NodeId id, const Pass& pass);
    [[nodiscard]] ValuePlace place_of(NodeId id) const {
        return {slots_[id].buffer, slots_[id].layout};
    }
    /// `next` is the task that follows, if it is known.
    void do_host_work(const Graph& graph, const Schedule::Task& task, const Schedule::Task* next);
    void run_on_host(const Graph& graph, const HostCall& call, NodeId id);

    Executor& executor_;
    std::vector<RowSource*> sources_;
    std::vector<RowSink*> sinks_;
    RunOptions options_;
    std::vector<Slot> slots_; ///< By node.
    std::vector<Doubt> doubts_;
};

} // namespace clfilter
