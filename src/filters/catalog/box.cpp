#include "filters/passes/box.hpp"
#include "filters/filter.hpp"
#include "filters/passes/blur.hpp"
#include "filters/passes/missing.hpp"
#include "filters/reference.hpp"

#include <cmath>

namespace clfilter {
namespace {

struct Settings {
    int radius;
};

/// Up to here a GPU sums a square faster than it keeps running sums, and floats still give the
/// exact mean of 8-bit samples: their error stays under 1 / (2 x area).
constexpr int largest_direct_radius = 16;
/// Up to here the sum of colour times alpha stays under 2^24, so that a float holds it exactly.
constexpr int largest_weighted_radius = 7;

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    if (in.format.is_float())
        return add_blur_of_valid(graph, in, [&](Graph&, const Plane& plane) {
            return add_float_box(graph, plane, settings.radius);
        });
    const bool weighted = graph.weights_by_alpha(in.format);
    if (graph.shape() == Shape::gpu && in.format.sample == Sample::u8 &&
        settings.radius <= (weighted ? largest_weighted_radius : largest_direct_radius))
        return add_direct_box(graph, in, settings.radius);
    return add_box(graph, in, settings.radius,
                   weighted ? BoxResult::weighted_mean : BoxResult::mean);
}

Image box(const Image& image, const Settings& settings, const PixelRules& rules) {
    const int radius = settings.radius;
    const int alpha = image.format().colours();
    const bool weighted = image.format().has_alpha() && rules.alpha == Alpha::weighted;
    return reference::generate(image.extent(), [&](int x, int y, int c) {
        // Sums of integers stay whole numbers that a long double holds.
        long double sum = 0;
        long double total = 0;
        for (int v = y - radius; v <= y + radius; ++v) {
            for (int u = x - radius; u <= x + radius; ++u) {
                const double value = reference::sample(image, u, v, c, rules.border);
                if (rules.missing && std::isnan(value)) {
                    if (u == x && v == y)
                        return value;
                    continue;
                }
                const double weight = weighted && c != alpha
                                          ? reference::sample(image, u, v, alpha, rules.border)
                                          : 1;
                sum += weight * value;
                total += weight;
            }
        }
        const long double mean = sum / (total == 0 ? 1 : total);
        return static_cast<double>(image.format().is_float() ? mean : std::floor(mean + 0.5));
    });
}

} // namespace

Filter box_filter() {
    return {
        .name = "box",
        .summary = "The mean of a square",
        .details = "In integers it is exact, and its cost does not grow with the radius.",
        .example = "4",
        .missing = MissingRule::marked,
        .keeps_unit = true,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::radius,
                                Parameter::integer("radius", 0, largest_box_radius, "1",
                                                   "the square's side is 2 x radius + 1")}},
                .plan = plan,
                .reference = box,
            },
        .trials = {{"0"},
                   {"1"},
                   {.settings = "2", .on_photograph = true},
                   {"7", 6000},
                   {"16", 1500},
                   {"17", 1500},
                   {"130", 20}},
    };
}

} // namespace clfilter
