#include "engine/graph_memory.hpp"

#include "base/sizes.hpp"
#include "engine/plane_layout.hpp"

#include <algorithm>

namespace clfilter {

std::size_t graph_memory(const Graph& graph, int strip_rows) {
    const int natural = natural_strip_rows(graph, mebibyte);
    std::size_t bytes = 0;
    for (const PlaneLayout& plane :
         lay_out_planes(graph, make_schedule(graph, strip_rows > 0 ? strip_rows : natural)))
        bytes += plane.place_offset(std::max(plane.capacity - natural, 0));
    return bytes;
}

} // namespace clfilter
