#pragma once

#include "graph/plane_layout.hpp"

namespace clfilter {

/// Where a graph's values lie in one block of a device's memory, each of them whole. What the host
/// brings in comes first: its tables, and then its sources and arrays.
struct ScriptLayout {
    struct Value {
        std::size_t offset = 0;
        std::size_t bytes = 0;            ///< 0 for a sink, and for what nothing needs.
        std::optional<PlaneLayout> plane; ///< Nothing for an array.
    };

    std::vector<Value> values; ///< By node.
    std::size_t uploaded = 0;
    std::size_t bytes = 0;
    std::size_t downloaded = 0; ///< The results whose sizes are known beforehand.
    std::size_t host_bytes = 0; ///< The most that goes in and comes back.
};

/// Nothing if the host has work between the graph's kernels, or its tables are better kept on the
/// device than sent with each picture.
std::optional<ScriptLayout> script_layout(const Graph& graph);

} // namespace clfilter
