#pragma once

#include "filters/graph.hpp"

namespace clfilter {

/// About how many bytes the planes of `graph` take beyond the one strip each that any image needs.
/// It is small for a chain that streams, and grows with the area where a pass needs a whole image.
/// `strip_rows` is as in RunOptions.
std::size_t graph_memory(const Graph& graph, int strip_rows);

} // namespace clfilter
