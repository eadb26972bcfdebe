#include "filters/filter.hpp"
#include "filters/passes/blur.hpp"
#include "filters/passes/labels.hpp"
#include "filters/passes/missing.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clfilter {
namespace {

struct Settings {
    Level low;
    Level high;
};

/// A level as kernels/edges/canny.cl holds a magnitude.
int magnitude_of(const Level& level, PixelFormat format) {
    const double stored = std::max(level.stored(format), 0.0);
    return format.is_float() ? std::bit_cast<int>(static_cast<float>(stored + 0.0)) >> 2
                             : static_cast<int>(std::min(stored, 1e9));
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const PixelFormat format = in.format;
    const int channels = format.has_alpha() ? 2 : 1;
    const int rows = graph.light_rows();
    const Reach neighbours = Reach::halo(1, 1, Border::zero);

    const Plane slopes = graph.add(
        {.call = graph.run_call("edges/canny_slopes", in, channels, rows),
         .inputs = {{"in", in, graph.halo(1)}},
         .output = in.with({1, format.sample == Sample::u8 ? Sample::u16 : Sample::u32})});

    const auto [low, high] =
        std::minmax({magnitude_of(settings.low, format), magnitude_of(settings.high, format)});
    const Plane classes =
        graph.add({.call = graph.run_call("edges/canny_ridges", in.with_channels(1), 1, rows),
                   .inputs = {{"slopes", slopes, neighbours}},
                   .constants = {{"low", low}, {"high", high}},
                   .output = in.with({1, Sample::u8})});

    const Plane labels = add_hysteresis(graph, classes, "canny");

    // The source is named only for its alpha, since naming it keeps all of it on the device.
    const Plane edges = graph.add({.call = graph.run_call("edges/canny_edges", in, channels, rows),
                                   .inputs = {{"classes", classes},
                                              {"labels", labels},
                                              {"source", format.has_alpha() ? in : classes}},
                                   .output = in.with_channels(channels)});
    return in.missing ? add_restored(graph, edges, add_float_box(graph, in, 1, true), {}) : edges;
}

/// The least error could move an edge, so these round as floats do. Those hold any sum of integers.
struct Slope {
    float dx = 0;
    float dy = 0;

    [[nodiscard]] float magnitude() const { return std::abs(dx) + std::abs(dy); }
};

/// Magnitudes are compared without the last two bits of a float, which those of integers never use.
float coarse(double magnitude) {
    return std::bit_cast<float>(std::bit_cast<int>(static_cast<float>(magnitude)) & ~3);
}

Slope steepest(const Image& image, int x, int y, Border border) {
    Slope best;
    if (x < 0 || y < 0 || x >= image.width() || y >= image.height())
        return best;
    for (int c = 0; c < image.format().colours(); ++c) {
        const auto at = [&](int u, int v) {
            return static_cast<float>(reference::sample(image, x + u, y + v, c, border));
        };
        Slope slope;
        for (int k = -1; k <= 1; ++k) {
            slope.dx += (at(1, k) - at(-1, k)) * (k == 0 ? 2.0F : 1.0F);
            slope.dy += (at(k, 1) - at(k, -1)) * (k == 0 ? 2.0F : 1.0F);
        }
        if (slope.magnitude() >= best.magnitude())
            best = slope;
    }
    return std::isfinite(best.magnitude()) ? best : Slope();
}

/// The magnitude at a pixel where it is a ridge across the edge, and 0 elsewhere.
float ridge(const Image& image, int x, int y, Border border) {
    constexpr double tan_22_5 = 13573.0 / 32768;
    const Slope slope = steepest(image, x, y, border);
    const auto bound = [&](double tangent) {
        const double exact = tangent * std::abs(slope.dx);
        return image.format().is_float() ? static_cast<float>(exact) : exact;
    };
    const bool level = std::abs(slope.dy) < bound(tan_22_5);
    const bool upright = std::abs(slope.dy) > bound(tan_22_5 + 2);
    const int v = level ? 0 : 1;
    const int u = level ? 1 : upright ? 0 : (slope.dx < 0) == (slope.dy < 0) ? 1 : -1;
    const float here = coarse(slope.magnitude());
    const float after = coarse(steepest(image, x + u, y + v, border).magnitude());
    const bool peak = here > coarse(steepest(image, x - u, y - v, border).magnitude()) &&
                      (level || upright ? here >= after : here > after);
    return peak ? here : 0;
}

Image canny(const Image& image, const Settings& settings, const PixelRules& rules) {
    const auto stored = [&](const Level& level) {
        const double value = std::max(level.stored(image.format()), 0.0);
        return image.format().is_float() ? coarse(value) : value;
    };
    const double first = stored(settings.low);
    const double second = stored(settings.high);
    Image edges = reference::map_colours(image, 1, [](int, int, int) { return 0; });
    const auto take = [&](int x, int y) {
        const bool is_new =
            edges.value(x, y, 0) == 0 && ridge(image, x, y, rules.border) > std::min(first, second);
        if (is_new)
            edges.set_value(x, y, 0, image.format().white());
        return is_new;
    };
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            if (ridge(image, x, y, rules.border) > std::max(first, second))
                reference::flood(image.extent(), {x, y}, take);
    return reference::map_colours(edges, [&](int x, int y, int) -> double {
        for (int c = 0; rules.missing && c < image.format().colours(); ++c)
            for (const double value : reference::window(image, x, y, c, 1, rules.border))
                if (std::isnan(value))
                    return value;
        return edges.value(x, y, 0);
    });
}

} // namespace

Filter canny_filter() {
    return {
        .name = "canny",
        .summary = "Thin, connected edges, white on black",
        .details = "As OpenCV's Canny: 3x3 Sobel, L1 magnitude, no blur, and in colour the "
                   "steepest channel. Hysteresis is complete. The output has one colour channel. A "
                   "gradient that is not finite counts as none.",
        .example = "100:200",
        .missing = MissingRule::marked,
        .compares_levels = true,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::low,
                      Parameter::level("low", 0, 10000, "50",
                                       "an edge goes on while its gradient is above this")},
                     {&Settings::high, Parameter::level("high", 0, 10000, "150",
                                                        "an edge needs one gradient above this")}},
                .plan = plan,
                .reference = canny,
            },
        .float_error = 0,
        .trials = {{"", 10000}, {"10:70", 10000}, {"200:1100"}, {"900:0", 10000}},
    };
}

} // namespace clfilter
