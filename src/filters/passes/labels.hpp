#pragma once

#include "graph/graph.hpp"

namespace clfilter {

/// For a plane with `words` numbers of 32 bits at each pixel of `in`. They are labels or counts, so
/// two of them are not grey and alpha. Nothing if a label cannot tell so many places apart.
std::optional<Extent> label_extent(const Extent& in, int words);

/// The labels that tell which weak pixels of `classes` are connected to a strong one; see
/// kernels/edges/classes.cl. A file Error that names `filter` if there are too many pixels.
Plane add_hysteresis(Graph& graph, const Plane& classes, std::string_view filter);

} // namespace clfilter
