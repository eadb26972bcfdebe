#include "filters/filter.hpp"
#include "filters/reference.hpp"

#include <cmath>

namespace clfilter {
namespace {

enum class Axis { both, x, y };

struct Settings {
    Axis axis;
    int side; ///< The smoothing weights are side, centre, side.
    int centre;
};

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    return graph.add({.call = graph.vector_call("edges/gradient", in, graph.tuned(4, 8)),
                      .inputs = {{"in", in, graph.halo(1)}},
                      .constants = {{"side", static_cast<float>(settings.side)},
                                    {"centre", static_cast<float>(settings.centre)},
                                    {"use_x", settings.axis == Axis::y ? 0.0F : 1.0F},
                                    {"use_y", settings.axis == Axis::x ? 0.0F : 1.0F}},
                      .output = in});
}

Image length(const Image& image, const Settings& settings, const PixelRules& rules) {
    return reference::map_colours(image, [&](int x, int y, int c) {
        double gx = 0;
        double gy = 0;
        for (int dy = -1; dy <= 1; ++dy) {
            for (int dx = -1; dx <= 1; ++dx) {
                const double value = reference::sample(image, x + dx, y + dy, c, rules.border);
                gx += dx == 0 ? 0 : value * dx * (dy == 0 ? settings.centre : settings.side);
                gy += dy == 0 ? 0 : value * dy * (dx == 0 ? settings.centre : settings.side);
            }
        }
        if (image.format().is_float() && settings.axis != Axis::both)
            return settings.axis == Axis::x ? gx : gy;
        return std::hypot(settings.axis == Axis::y ? 0 : gx, settings.axis == Axis::x ? 0 : gy);
    });
}

Filter gradient(std::string name, int side, int centre) {
    return {
        .name = std::move(name),
        .summary = "Edges: the length of the gradient, with weights " + std::to_string(side) + " " +
                   std::to_string(centre) + " " + std::to_string(side),
        .details = "For each channel, sqrt(gx^2 + gy^2), unscaled.",
        .missing = MissingRule::by_window,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::axis,
                                Parameter::choice("axis", {"both", "x", "y"},
                                                  "x or y gives that one derivative: signed in "
                                                  "floats, and its absolute value in integers")}},
                .prepare =
                    [=](Settings& settings) {
                        settings = {settings.axis, side, centre};
                    },
                .plan = plan,
                .reference = length,
            },
        .tolerance = 1,
        .trials = {{""}, {.settings = "x", .exact = true}, {.settings = "y", .exact = true}},
    };
}

} // namespace

Filter sobel_filter() {
    return gradient("sobel", 1, 2);
}

Filter scharr_filter() {
    return gradient("scharr", 3, 10);
}

Filter prewitt_filter() {
    return gradient("prewitt", 1, 1);
}

} // namespace clfilter
