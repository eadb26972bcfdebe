#pragma once

#include "graph/graph.hpp"

// Passes between colour spaces. `tagging` says what `in` is, and each result is tagged anew.

namespace clfilter {

/// In the sample type of `in`, or in the one that it had before `add_linear`. HDR is tone-mapped,
/// unless that type is float.
Plane add_srgb(Graph& graph, const Plane& in, const ColourTagging& tagging);
/// Floats of linear light in sRGB's primaries. Colours outside sRGB go below 0 and above 1.
Plane add_linear(Graph& graph, const Plane& in, const ColourTagging& tagging);
/// `other` with the samples that give its colours in the space of `current`, so that the two can be
/// mixed. Numbers that are not shades stay as they are.
Plane add_in_space_of(Graph& graph, const Plane& other, const Plane& current);

} // namespace clfilter
