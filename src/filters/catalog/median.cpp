#include "filters/filter.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

constexpr int largest_radius = 50;
/// Up to here counting the whole window for each bit is faster on a CPU than a histogram.
constexpr int largest_bisected = 5;
/// The histograms of this many columns fit the 32 KB of local memory that every device has.
constexpr int held_columns = 120;
/// A warp's. They take 16 KB of local memory.
constexpr int histograms_in_a_group = 32;
/// An item first counts a whole window, and must slide far enough to earn that back: so many rows
/// for each pixel of the radius, and no fewer than the least.
constexpr int slide_per_radius = 4;
constexpr int least_slide = 64;

struct Settings {
    int radius;
};

// Each method is a pass that still lacks its input and output.

Pass by_network(const Graph& graph, const Extent& extent, int radius) {
    KernelCall call = graph.block_call("rank/median_network", extent, 4);
    call.define("RADIUS", radius);
    return {.call = call};
}

Pass by_bisection(const Graph& graph, const Extent& extent, int radius) {
    KernelCall call = graph.shape() == Shape::cpu && !extent.format.is_float()
                          ? graph.block_call("rank/median_bisect_cpu", extent)
                          : graph.vector_call("rank/median_bisect", extent);
    call.effort = 1.5 * (2 * radius + 1) * (2 * radius + 1);
    call.define("LARGEST_RADIUS", largest_radius);
    return {.call = call, .constants = {{"radius", radius}}};
}

Pass by_histogram(const Graph& graph, const Extent& extent, int radius) {
    KernelCall call = graph.pixel_call(
        graph.tuned("rank/median_histogram_cpu", "rank/median_histogram_gpu"), extent);
    call.effort = 100 + 4 * radius;
    call.tile = {.rows = std::max(slide_per_radius * radius, least_slide),
                 .group = {graph.tuned(1, histograms_in_a_group), 1},
                 .rows_compiled_in = false};
    if (graph.shape() == Shape::gpu) {
        call.columns = extent.width * extent.format.colours();
        call.define("GROUP", histograms_in_a_group);
        return {.call = call, .constants = {{"radius", radius}}};
    }
    const int share = held_columns - 2 * radius;
    call.define("COLUMNS", held_columns);
    call.give_each_group(share);
    return {.call = call, .constants = {{"radius", radius}, {"share", share}}};
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const int radius = settings.radius;
    const bool bisects = in.format.sample != Sample::u8 ||
                         (graph.shape() == Shape::cpu && radius <= largest_bisected);
    const auto method = (radius == 1 || radius == 2) && !in.missing ? by_network
                        : bisects                                   ? by_bisection
                                                                    : by_histogram;
    Pass pass = method(graph, in, radius);
    std::get<KernelCall>(pass.call).define_if(in.missing.has_value(), "SKIPS_NAN");
    pass.inputs = {{"in", in, graph.halo(radius)}};
    pass.output = in;
    return graph.add(pass);
}

Image median(const Image& image, const Settings& settings, const PixelRules& rules) {
    return reference::map_colours(image, [&](int x, int y, int c) {
        std::vector<double> window =
            reference::window(image, x, y, c, settings.radius, rules.border);
        if (rules.missing && std::isnan(image.value(x, y, c)))
            return image.value(x, y, c);
        std::erase_if(window, [&](double value) { return rules.missing && std::isnan(value); });
        const auto middle = window.begin() + (std::ssize(window) - 1) / 2;
        std::nth_element(window.begin(), middle, window.end(), [](double a, double b) {
            return a < b || (std::isnan(b) && !std::isnan(a));
        });
        return *middle;
    });
}

} // namespace

Filter median_filter() {
    return {
        .name = "median",
        .summary = "The median of a square, which removes specks",
        .details = "Exact. At 8 bits, past radius 5, its time grows no faster than the radius; at "
                   "16 bits and in floats, past radius 2, with the radius squared. NaN counts as "
                   "larger than any number.",
        .example = "3",
        .missing = MissingRule::marked,
        .labels = LabelRule::picks,
        .keeps_unit = true,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::radius,
                                Parameter::integer("radius", 0, largest_radius, "1",
                                                   "the square's side is 2 x radius + 1")}},
                .plan = plan,
                .reference = median,
            },
        .float_error = 0,
        .trials = {{"1"},
                   {.settings = "2", .on_photograph = true},
                   {"0"},
                   {"3", 10000},
                   {"5", 1500},
                   {"9", 1500},
                   {"50", 20}},
    };
}

} // namespace clfilter
