#pragma once

#include "graph/graph.hpp"

namespace clfilter {

/// As many samples as a TIFF's pixel can have.
constexpr int most_bands = 65535;

/// The sample of each pixel that has this `number`, as a grey plane. They count from 1, through
/// colours, bands and alpha in their file's order. A file Error of `filter` if there is none.
Plane add_band(Graph& graph, const Plane& in, int number, std::string_view filter);

/// The bands of `in`, each through `plan` once it is asked for.
std::shared_ptr<const FurtherBands> bands_through(const Plane& in, const Plan& plan);

} // namespace clfilter
