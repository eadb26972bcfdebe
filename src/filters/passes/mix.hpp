#pragma once

#include "filters/passes/remap.hpp"
#include "mix/operation.h"

// Passes that move channels, and that combine two planes.

namespace clfilter {

/// Channel k of the result is `picks[k]` of `in`, or white for -1.
Plane add_channels(Graph& graph, const Plane& in, const std::vector<int>& picks);
/// `in` in another format: grey becomes three equal colours, alpha is dropped or starts opaque, and
/// white stays white. Colour cannot become grey.
Plane add_reformat(Graph& graph, const Plane& in, PixelFormat format);
/// The first `count` channels of `in`, and then `grey`, which has one channel of the same type.
Plane add_appended(Graph& graph, const Plane& in, int count, const Plane& grey);
/// Of two planes of one extent. The result has the alpha of `in`.
Plane add_arithmetic(Graph& graph, const Plane& in, const Plane& other, Operation operation);

/// What `text` names, for `filter` to lay on `in`. A file Error if their sizes differ.
Plane picture_like(Graph& graph, const Plane& in, const std::string& text, std::string_view filter);
/// The type that holds the samples of both.
Sample wider_sample(PixelFormat a, PixelFormat b);

/// Lays `top`, which has the colour space of `in`, over it at `box`.
Plane add_overlay(Graph& graph, const Plane& in, Plane top, const Box& box, double opacity);

} // namespace clfilter
