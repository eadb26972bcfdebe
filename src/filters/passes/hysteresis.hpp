#pragma once

#include "graph/graph.hpp"

namespace clfilter {

/// The labels that tell which weak pixels of `classes` are connected to a strong one; see
/// kernels/edges/classes.cl. A file Error that names `filter` if there are too many pixels.
Plane add_hysteresis(Graph& graph, const Plane& classes, std::string_view filter);

} // namespace clfilter
