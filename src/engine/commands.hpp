#pragma once

#include "engine/arguments.hpp"
#include "engine/executor.hpp"
#include "graph/schedule.hpp"

// A graph as commands for the device. An Execution performs them strip by strip, and a Script
// writes them down for shared launches.

namespace clfilter {

ProgramRequest request_for(const Graph& graph, const KernelCall& call);

/// The items that cover `rows`, in whole groups. The group is always stated: a driver's own choice
/// can be 30 times slower, and PoCL would compile again for each image size.
NdRange cover(const KernelCall& call, int rows, std::size_t largest_group);

/// Where a node's output lies.
struct ValuePlace {
    Argument address;
    const std::optional<PlaneLayout>& layout; ///< Nothing for an array.
};
using PlaceOf = std::function<ValuePlace(NodeId)>;

/// Sets some bytes of a node's output to zero.
struct Clear {
    NodeId node = 0;
    std::size_t offset = 0;
    std::size_t bytes = 0;
};

/// A built-in kernel that writes a node's output.
struct BuiltinLaunch {
    KernelCall call;
    std::span<const Input> inputs;
    std::vector<Constant> constants;

    // Set by `bind_launches`.
    const Program* program = nullptr;
    Kernel* kernel = nullptr;
    std::optional<Arguments> arguments;

    /// Sets the inputs, and the task's own node as "out". It returns the rows to cover.
    int aim(const Graph& graph, const Schedule::Task& task, const PlaceOf& place_of);
    /// Calls `start` for each round over so many rows.
    void for_each_round(int rows,
                        const std::function<void(const Arguments&, const NdRange&)>& start);
};

/// The node's own call, which the host makes: a transfer, a function or a user's kernel.
struct HostWork {};

using DeviceCommand = std::variant<Clear, BuiltinLaunch, HostWork>;

struct NodeCommands {
    std::vector<Clear> once;
    std::vector<DeviceCommand> each_task;
};

/// The commands of a node, which refer to `graph`. Only the layouts of the places are used.
NodeCommands lower(const Graph& graph, NodeId id, const PlaceOf& place_of);

enum class EntryKind { own, shared };

/// Builds their programs, and sets their constants.
void bind_launches(std::span<BuiltinLaunch* const> launches, Executor& executor, const Graph& graph,
                   EntryKind entry, const std::function<Argument(const Table&)>& address_of);

} // namespace clfilter
