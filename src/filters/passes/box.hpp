#pragma once

#include "graph/graph.hpp"

namespace clfilter {

/// A square's area times the largest term still fits the 64 bits of a sum, with room to spare.
constexpr int largest_box_radius = 1000;

enum class BoxResult {
    mean,          ///< Of each channel by itself.
    weighted_mean, ///< With colour weighted by alpha.
    sum,           ///< 64 bits a sample.
    sum_of_squares,
};

/// Adds the passes for an exact result over each square of `in`, at a cost that does not grow
/// with the radius. Without a `border`, it takes the chain's.
Plane add_box(Graph& graph, const Plane& in, int radius, BoxResult result,
              std::optional<Border> border = {});

} // namespace clfilter
