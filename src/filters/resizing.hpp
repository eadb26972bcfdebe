#pragma once

#include "filters/parameter.hpp"
#include "graph/graph.hpp"

// What the filters that change a picture's size share.

namespace clfilter {

enum class ResizeMethod { lanczos, bicubic, bilinear, area, nearest };

/// Whose results a filter gives, to the byte.
enum class Like { clfilter, torchvision };

Parameter like_parameter(const std::string& help);

struct Resizing {
    Extent result;
    ResizeMethod method = ResizeMethod::lanczos;
    Like like = Like::clfilter;
};

/// `in` may be marked, or have codes.
Plane add_resize(Graph& graph, const Plane& in, const Resizing& resizing);

/// For each coordinate of the result, the one that `ResizeMethod::nearest` takes.
std::vector<int> nearest_sources(int from, int to);

namespace reference {

Image resized(const Image& image, const Resizing& resizing, const PixelRules& rules);

} // namespace reference
} // namespace clfilter
