#pragma once

#include "engine/arguments.hpp"
#include "engine/engine.hpp"
#include "graph/schedule.hpp"

// From a pass to the program, the arguments and the grid of its launches.

namespace clfilter {

ProgramRequest request_for(const Graph& graph, const KernelCall& call);
/// Takes the plane as "out", and its margin as "margin".
KernelCall margins_call(const Graph& graph, const PlaneLayout& plane);

/// The items that cover `rows`, in whole groups. The group is always stated: a driver's own choice
/// can be 30 times slower, and PoCL would compile again for each image size.
NdRange cover(const KernelCall& call, int rows, std::size_t largest_group);

void set_constants(Arguments& arguments, const std::vector<Constant>& constants,
                   const std::function<Argument(const Table&)>& address_of);

/// Where a node's output lies.
struct ValuePlace {
    Argument address;
    const std::optional<PlaneLayout>& layout; ///< Nothing for an array.
};

/// Sets `inputs`, and the task's own node as "out".
void set_values(Arguments& arguments, const Graph& graph, const std::vector<Input>& inputs,
                const Schedule::Task& task, const std::function<ValuePlace(NodeId)>& place_of);

} // namespace clfilter
