#include "filters/resizing.hpp"

#include "base/error.hpp"
#include "filters/passes/missing.hpp"
#include "filters/passes/remap.hpp"
#include "filters/passes/resample.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clfilter {
namespace {

Window window_of(ResizeMethod method) {
    if (method == ResizeMethod::area)
        return {"area", 0.5, [](double d) { return d > -0.5 && d <= 0.5 ? 1.0 : 0.0; }};
    if (method == ResizeMethod::bilinear)
        return {"bilinear", 1, [](double d) { return std::max(1 - std::abs(d), 0.0); }};
    if (method == ResizeMethod::bicubic)
        return {"bicubic", 2, [](double d) {
                    d = std::abs(d);
                    return d < 1   ? (1.5 * d - 2.5) * d * d + 1
                           : d < 2 ? ((-0.5 * d + 2.5) * d - 4) * d + 2
                                   : 0;
                }};
    return {"lanczos", 3, [](double d) {
                const double angle = std::numbers::pi * d;
                return d == 0 ? 1
                       : std::abs(d) < 3
                           ? 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle)
                           : 0;
            }};
}

/// A result is missing if no valid sample lies under it, whatever the method.
Plane add_valid_resample(Graph& graph, const Plane& in, const Extent& result, ResizeMethod method) {
    const auto resample = [&](ResizeMethod own, Graph&, const Plane& part) {
        return add_resample(graph, part, result.width, result.height, window_of(own));
    };
    if (!in.missing)
        return resample(method, graph, in);
    ValidMean mean;
    mean.filter = std::bind_front(resample, ResizeMethod::area);
    mean.other = add_valid_mean(graph, in, mean);
    if (method == ResizeMethod::area)
        return *mean.other;
    mean.filter = std::bind_front(resample, method);
    mean.has_negative_weights = method != ResizeMethod::bilinear;
    return add_valid_mean(graph, in, mean);
}

Plane add_resized_pixels(Graph& graph, const Plane& in, const Resizing& resizing) {
    const auto& [result, method, like] = resizing;
    if (method == ResizeMethod::nearest || in.codes)
        return add_remap(graph, in, nearest_sources(in.width, result.width),
                         nearest_sources(in.height, result.height));
    if (like == Like::clfilter)
        return add_valid_resample(graph, in, result, method);
    if (in.format.sample != Sample::u8)
        throw Error(Fault::file, "like=torchvision resizes only 8 bits a sample, with none missing")
            .with_hint("put depth:8 before it");
    return add_resample_like_pillow(graph, in, result.width, result.height, window_of(method));
}

} // namespace

Parameter like_parameter(const std::string& help) {
    return Parameter::choice("like", {"clfilter", "torchvision"},
                             help + ". The file is then read as Pillow opens it: a JPEG is not "
                                    "turned by EXIF, and its CMYK has no profile");
}

// Pillow adds the step up as it goes, and that decides the ties.
std::vector<int> nearest_sources(int from, int to) {
    const double step = static_cast<double>(from) / to;
    std::vector<int> sources(to);
    double place = step / 2;
    for (int& source : sources) {
        source = std::min(static_cast<int>(place), from - 1);
        place += step;
    }
    return sources;
}

Plane add_resize(Graph& graph, const Plane& in, const Resizing& resizing) {
    const Extent whole = in.shrinking.factor > 1 ? in.shrinking.whole : in;
    const Extent& result = resizing.result;
    if (result == whole)
        return in;
    return add_resized_pixels(graph, in, resizing)
        .placed({.across = {1.0 * whole.width / result.width, 0},
                 .down = {0, 1.0 * whole.height / result.height}});
}

} // namespace clfilter
