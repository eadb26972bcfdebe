#include "filters/page_levels.hpp"

#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

/// On the scale from 0 to 255, rounded down and saturated.
int whole_level(const Image& image, int x, int y, int channel) {
    if (!image.format().is_float())
        return image.at(x, y, channel) / ((image.format().maximum() + 1) / 256);
    const float level = static_cast<float>(image.value(x, y, channel)) * 255;
    return std::isnan(level) ? 0 : static_cast<int>(std::clamp(level, 0.0F, 255.0F));
}

} // namespace

Plane add_page_levels(Graph& graph, const Plane& in) {
    constexpr PixelFormat levels{1, Sample::u8};
    Plane grey = add_gray(graph, in);
    if (grey.format == levels)
        return grey;
    return graph.add({.call = graph.pixel_call("scan/page_levels", grey),
                      .inputs = {{"in", grey}},
                      .output = in.with(levels)});
}

Image reference::page_levels(const Image& image) {
    const Image grey = gray(image);
    return generate(image.extent().with({1, Sample::u8}), [&](int x, int y, int) {
        const int cover = grey.format().has_alpha() ? whole_level(grey, x, y, 1) : 255;
        return std::ceil((whole_level(grey, x, y, 0) * cover + 255 * (255 - cover)) / 255.0);
    });
}

} // namespace clfilter
