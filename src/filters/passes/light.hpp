#pragma once

#include "graph/graph.hpp"

// Passes between colour spaces. `tagging` says what `in` is, and each result is tagged anew.

namespace clfilter {

/// In the sample type of `in`, or in the one that it had before `add_linear`.
Plane add_srgb(Graph& graph, const Plane& in, const ColourTagging& tagging);
/// Floats of linear light in sRGB's primaries. Colours outside sRGB go below 0 and above 1.
Plane add_linear(Graph& graph, const Plane& in, const ColourTagging& tagging);

} // namespace clfilter
