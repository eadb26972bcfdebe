#pragma once

#include "graph/graph.hpp"
#include "image/image.hpp"

// What the filters for scans measure: a picture's luma at 8 bits, as it looks on white paper.

namespace clfilter {

Plane add_page_levels(Graph& graph, const Plane& in);

namespace reference {
Image page_levels(const Image& image);
}

} // namespace clfilter
