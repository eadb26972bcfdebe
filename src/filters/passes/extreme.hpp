#pragma once

#include "graph/graph.hpp"

namespace clfilter {

enum class Extreme { largest, least };

/// The extreme of a window whose rows reach `half_widths` pixels to each side.
Plane add_window_extreme(Graph& graph, const Plane& in, const std::vector<int>& half_widths,
                         Extreme keep, Border border);
Plane add_square_extreme(Graph& graph, const Plane& in, int radius, Extreme keep, Border border);

} // namespace clfilter
