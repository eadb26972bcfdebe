#pragma once

#include "filters/parameter.hpp"
#include "filters/passes/remap.hpp"

namespace clfilter {

/// Where in a picture a smaller one lies.
enum class Gravity { center, north, south, west, east, northwest, northeast, southwest, southeast };

Parameter gravity_parameter(std::string help);

/// The part of `outer` that `inner` covers. It keeps `margin` from the edges that it lies at.
Box box_within(const Extent& inner, const Extent& outer, Gravity gravity, int margin = 0);

} // namespace clfilter
