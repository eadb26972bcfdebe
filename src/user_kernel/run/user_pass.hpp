#pragma once

#include "graph/graph.hpp"
#include "user_kernel/run/user_kernel.hpp"

namespace clfilter {

/// Adds the passes in which `kernel` filters `in`, and names what else it makes.
Plane add_user_pass(Graph& graph, const Plane& in, const UserKernel& kernel);
/// The same for a grey kernel, on one channel after another. Alpha is left as it is if the kernel
/// keeps the input's and the size.
Plane add_pass_for_each_channel(Graph& graph, const Plane& in, const UserKernel& kernel);

} // namespace clfilter
