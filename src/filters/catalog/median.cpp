#include "filters/filter.hpp"
#include "filters/reference.hpp"

#include <algorithm>

namespace clfilter {
namespace {

void plan(Graph& graph, const Settings& settings) {
    const int radius = settings.integer("radius");
    const Extent extent = graph.current();
    BuiltinCall call;
    if (radius == 1 || radius == 2) {
        call = graph.block_call("median_network", extent, 4);
        call.defines.push_back("RADIUS=" + std::to_string(radius));
    } else if (extent.format.depth == 8) {
        call = graph.vector_call("median_histogram", extent);
        // An item first counts a whole window, and must slide far enough to earn that back.
        call.tile = {graph.tuned(256, 1), std::max(4 * radius, 64), call.tile.group, false};
        call.arguments = {radius};
    } else {
        call = graph.vector_call("median_bisect", extent);
        call.arguments = {radius};
    }
    graph.add({{{graph.last(), graph.halo(radius)}}, extent, call});
}

Image median(const Image& image, const Settings& settings, const PixelRules& rules) {
    const int radius = settings.integer("radius");
    return reference::map_colours(image, [&](int x, int y, int c) {
        std::vector<int> window;
        for (int dy = -radius; dy <= radius; ++dy)
            for (int dx = -radius; dx <= radius; ++dx)
                window.push_back(reference::sample(image, x + dx, y + dy, c, rules.border));
        const auto middle = window.begin() + std::ssize(window) / 2;
        std::nth_element(window.begin(), middle, window.end());
        return *middle;
    });
}

} // namespace

Filter median_filter() {
    return {
        .name = "median",
        .summary = "The median of a square, which removes specks",
        .details = "Exact. At 8 bits its time grows no faster than the radius; at 16 bits, past "
                   "radius 2, with the radius squared.",
        .example = "3",
        .parameters = {Parameter::integer("radius", 0, 50, "1",
                                          "the square's side is 2 x radius + 1")},
        .plan = plan,
        .reference = median,
        .trials = {{"1"}, {"2"}, {"0"}, {"3", 10000}, {"9", 1500}, {"50", 20}},
    };
}

} // namespace clfilter
