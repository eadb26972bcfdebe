#include "filters/filter.hpp"
#include "filters/passes/blur.hpp"
#include "filters/passes/box.hpp"
#include "filters/passes/missing.hpp"
#include "filters/passes/mix.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clfilter {
namespace {

enum class Method { mean, sauvola };

struct Settings {
    int radius;
    Method method;
    Level offset;
    double k;
};

Plane plan_floats(Graph& graph, const Plane& grey, const Settings& settings) {
    const bool sauvola = settings.method == Method::sauvola;
    const auto mean_of = [&](Plane plane) {
        plane.missing = grey.missing;
        return add_blur_of_valid(graph, plane, [&](Graph&, const Plane& part) {
            return add_float_box(graph, part, settings.radius, true);
        });
    };
    const Plane plain = mean_of(grey);
    const Plane squared =
        sauvola ? mean_of(add_arithmetic(graph, grey, grey, OPERATION_MULTIPLY)) : plain;
    const Plane result = graph.add(
        {.call = graph.vector_call("tone/threshold_float", grey, graph.light_rows()),
         .inputs = {{"in", grey}, {"plain", plain}, {"squared", squared}},
         .constants = {{"offset",
                        sauvola ? 0 : static_cast<float>(settings.offset.stored(grey.format))},
                       {"k", sauvola ? static_cast<float>(settings.k) : 0}},
         .output = grey});
    return grey.missing ? add_restored(graph, result, grey, {}) : result;
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const Plane grey = add_gray(graph, in);
    if (grey.format.is_float())
        return plan_floats(graph, grey, settings);
    const int radius = settings.radius;
    const double offset = std::clamp(settings.offset.stored(grey.format), -1e6, 1e6);
    if (settings.method == Method::mean)
        return graph.add(
            {.call = graph.vector_call("tone/threshold_mean", grey, graph.light_rows()),
             .inputs = {{"in", grey}, {"mean", add_box(graph, grey, radius, BoxResult::mean)}},
             .constants = {{"offset", static_cast<int>(std::ceil(offset))}},
             .output = grey});
    return graph.add(
        {.call = graph.vector_call("tone/threshold_sauvola", grey, graph.light_rows()),
         .inputs = {{"in", grey},
                    {"plain", add_box(graph, grey, radius, BoxResult::sum)},
                    {"squared", add_box(graph, grey, radius, BoxResult::sum_of_squares)}},
         .constants = {{"area", (2 * radius + 1) * (2 * radius + 1)},
                       {"k", static_cast<float>(settings.k)}},
         .output = grey});
}

Image adaptive_threshold(const Image& image, const Settings& settings, const PixelRules& rules) {
    const Image grey = reference::gray(image);
    const double white = grey.format().white();
    const double offset = settings.offset.stored(grey.format());
    const bool sauvola = settings.method == Method::sauvola;
    return reference::map_colours(grey, [&](int x, int y, int) {
        if (rules.missing && std::isnan(grey.value(x, y, 0)))
            return grey.value(x, y, 0);
        auto window = reference::window(grey, x, y, 0, settings.radius, rules.border);
        std::erase_if(window, [&](double value) { return rules.missing && std::isnan(value); });
        const auto count = static_cast<double>(window.size());
        const double mean = std::accumulate(window.begin(), window.end(), 0.0) / count;
        double variance = 0;
        for (const double value : window)
            variance += (value - mean) * (value - mean) / count;
        if (grey.format().is_float()) {
            const double level =
                sauvola ? mean * (1 + settings.k * (2 * std::sqrt(variance) - 1)) : mean - offset;
            const double margin =
                1e-5 * std::abs(mean) + rules.lean * std::max(mean * mean, 1.0) / 255;
            return std::isfinite(mean) && grey.value(x, y, 0) > level + margin ? white : 0;
        }
        // The lean is relative, so that black on black is no close call.
        const double level =
            sauvola ? mean * (1 + settings.k * (std::sqrt(variance) / (white / 2) - 1) +
                              rules.lean / 255)
                    : std::round(mean) - offset;
        return grey.at(x, y, 0) > level ? white : 0;
    });
}

} // namespace

Filter adaptive_threshold_filter() {
    return {
        .name = "adaptive-threshold",
        .summary = "White above a level that follows each pixel's surroundings",
        .details = "It works on grey, and the output has one colour channel. mean: the level is "
                   "the square's rounded mean less offset, as in OpenCV's adaptiveThreshold. "
                   "sauvola: it is mean x (1 + k x (deviation / 127.5 - 1)), as in scikit-image. "
                   "In floats the mean is not rounded, a sample must pass the level by 1e-5 of the "
                   "mean, and a square that holds NaN or an infinity gives black.",
        .example = "10:sauvola",
        .missing = MissingRule::marked,
        .compares_levels = true,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::radius, Parameter::integer("radius", 1, largest_box_radius, "15",
                                                            "the square's side is 2 x radius + 1")},
                     {&Settings::method,
                      Parameter::choice("method", {"mean", "sauvola"},
                                        "sauvola suits stained and unevenly lit pages")},
                     {&Settings::offset,
                      Parameter::level("offset", -255, 255, "0",
                                       "for mean: OpenCV's C; about 10 keeps flat paper white")},
                     {&Settings::k, Parameter::real("k", -1, 1, "0.2",
                                                    "for sauvola: more gives thinner strokes")}},
                .plan = plan,
                .reference = adaptive_threshold,
            },
        .has_close_calls = true,
        .trials = {{"1"}, {"6:offset=2.5", 10000}, {"2:sauvola"}, {"15:sauvola:k=0.05", 2000}},
    };
}

} // namespace clfilter
