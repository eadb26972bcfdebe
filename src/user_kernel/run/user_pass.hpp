#pragma once

#include "graph/graph.hpp"
#include "user_kernel/run/user_kernel.hpp"

namespace clfilter {

/// Adds the passes in which `kernel` filters `in`, and names what else it makes.
Plane add_user_pass(Graph& graph, const Plane& in, const UserKernel& kernel);

} // namespace clfilter
