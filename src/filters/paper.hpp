#pragma once

#include "filters/passes/remap.hpp"

#include <span>

namespace clfilter {

struct Paper {
    Box box;
    /// Whether a frame surrounds it on all sides, with straight edges and nothing else in it.
    bool is_plainly_framed = false;
};

/// From the result of frame_depths.cl. Along a straight side the box has no frame left in it, and
/// along a crooked one it loses no paper. Nothing if there is no paper.
std::optional<Paper> find_paper(std::span<const int> depths, const Extent& page);

} // namespace clfilter
