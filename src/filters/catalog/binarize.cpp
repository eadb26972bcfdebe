#include "binarize/page.h"
#include "filters/binarize_reference.hpp"
#include "filters/filter.hpp"
#include "filters/page_levels.hpp"
#include "filters/passes/box.hpp"
#include "filters/passes/extreme.hpp"
#include "filters/passes/labels.hpp"
#include "filters/passes/mix.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

// kernels/binarize/page.h explains the words ground, depth, grain and score.

namespace clfilter {
namespace {

struct Settings {
    int faintest;
    int double_below;

    [[nodiscard]] bool is_small(const Extent& page) const {
        return std::max(page.width, page.height) < double_below;
    }
};

/// Passes over squares. The chain's border rule has no say, since zeros would look like ink.
struct Squares {
    Graph& graph;

    [[nodiscard]] Plane largest(const Plane& in, int radius) const {
        return add_square_extreme(graph, in, radius, Extreme::largest, Border::clamp);
    }
    [[nodiscard]] Plane least(const Plane& in, int radius) const {
        return add_square_extreme(graph, in, radius, Extreme::least, Border::clamp);
    }
    [[nodiscard]] Plane mean(const Plane& in, int radius) const {
        return add_box(graph, in, radius, BoxResult::mean, Border::clamp);
    }
};

int percentile(const Histogram& counts, int percent) {
    const std::int64_t rank = std::reduce(counts.begin(), counts.end()) * percent / 100;
    int level = 0;
    for (std::int64_t seen = counts[0]; seen <= rank;)
        seen += counts[++level];
    return level;
}

PageTones tones_of(const Histogram& levels, const Histogram& ground, const Histogram& depth) {
    const int paper = std::max(percentile(ground, 75), 128);
    // Most of a page is blank, so the median depth tells how stained it is. Where all the writing
    // is faint, the limit must still lie well short of its depth.
    const int stain = std::min(6 * percentile(depth, 50), 35 * percentile(depth, 98) / 100);
    const int median = percentile(levels, 50);
    const int rise = percentile(levels, 99) - median;
    const bool is_negative = rise > 64 && 8 * (median - percentile(levels, 1)) < rise;
    return {paper, 2 * paper / 3, std::max(stain, 5 * percentile(depth, 25)),
            is_negative ? median + rise / 4 : 0};
}

Array add_page_tones(Graph& graph, const Plane& levels, const Plane& ground, const Plane& depth) {
    const std::vector<Region> whole{{0, 0, ground.width, ground.height, 0}};
    const Counts all = add_counts(graph, levels, whole);
    const Counts grounds = add_counts(graph, ground, whole);
    const Counts depths = add_counts(graph, depth, whole);
    const HostCall find{[=](const std::vector<Bytes>& inputs, Bytes& output) {
        const PageTones tones =
            tones_of(all.histogram(inputs[0], 0), grounds.histogram(inputs[1], 0),
                     depths.histogram(inputs[2], 0));
        std::memcpy(output.data(), &tones, sizeof tones);
    }};
    return graph.add_array(
        {.call = find,
         .inputs = {{"levels", all.array}, {"grounds", grounds.array}, {"depths", depths.array}},
         .output = ArrayExtent{Scalar::i32, sizeof(PageTones) / sizeof(int)}});
}

Plane add_ink_scores(Graph& graph, const Plane& levels, int faintest) {
    const Squares squares{graph};
    // About the height of a letter. Whatever is over twice as thick is no stroke.
    const int radius = std::clamp(std::max(levels.width, levels.height) / 100, 8, 100);
    const Plane smoothed = graph.add({.call = graph.vector_call("binarize/smooth", levels),
                                      .inputs = {{"in", levels, Reach::halo(1, 1, Border::clamp)}},
                                      .output = levels});
    const Plane ground = squares.least(squares.largest(smoothed, radius), radius);
    // The blur gives a pale area some depth along its edge, and so an outline.
    const Plane paper =
        add_arithmetic(graph, ground, squares.mean(ground, radius / 2), OPERATION_MAX);
    const Plane depth = add_arithmetic(graph, paper, smoothed, OPERATION_SUBTRACT);
    const Plane grain =
        squares.mean(squares.least(squares.mean(depth, radius / 2), 3 * radius), 2 * radius);
    const Array tones = add_page_tones(graph, levels, ground, depth);

    const Plane print = graph.add({.call = graph.pixel_call("binarize/dark_print", levels),
                                   .inputs = {{"smoothed", smoothed},
                                              {"ground", ground},
                                              {"darkest", squares.least(ground, radius)},
                                              {"grain", grain},
                                              {"tones", tones}},
                                   .output = levels});
    const Plane classes = graph.add({.call = graph.pixel_call("binarize/paper_classes", levels),
                                     .inputs = {{"ground", ground},
                                                {"brightest", squares.largest(ground, radius / 2)},
                                                {"print", print},
                                                {"density", squares.mean(print, 2 * radius)},
                                                {"tones", tones}},
                                     .output = levels});

    const int reach = std::max(2 * radius / 3, 8);
    KernelCall score = graph.pixel_call("binarize/ink_scores", levels);
    score.effort = 40;
    return graph.add(
        {.call = score,
         .inputs = {{"levels", levels},
                    {"ground", ground},
                    {"paper", paper},
                    {"depth", depth},
                    {"blur", squares.mean(depth, reach / 3)},
                    {"grain", grain},
                    {"own_peak", squares.largest(depth, reach / 4)},
                    {"wide_peak", squares.mean(squares.largest(depth, reach), reach / 2)},
                    {"near_print", squares.largest(print, radius / 2)},
                    {"classes", classes},
                    {"labels", add_hysteresis(graph, classes, "binarize")},
                    {"tones", tones}},
         .constants = {{"faintest", faintest}},
         .output = levels.with_sample(Sample::u16)});
}

bool wait_for_greys(Graph& graph, const Plane& levels) {
    const Counts counts = add_counts(graph, levels, {{0, 0, levels.width, levels.height, 0}});
    const Histogram found = counts.histogram(graph.wait_for(counts.array, {levels}), 0);
    return std::cmp_less(found.front() + found.back(), levels.pixels());
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const Plane levels = add_page_levels(graph, in);
    const int scale = settings.is_small(in) && wait_for_greys(graph, levels) ? 2 : 1;
    const Plane scores = add_ink_scores(graph, levels, settings.faintest);
    const Extent marks{in.width * scale, in.height * scale, {1, Sample::u8}};
    const auto rows_around = [scale](RowRange rows) {
        return RowRange{rows.begin / scale - 2, (rows.end - 1) / scale + 3};
    };
    const Reach around{.rows = rows_around, .overlap = 4, .margin = 2};
    const Plane classes = graph.add({.call = graph.pixel_call("binarize/ink_classes", scores),
                                     .inputs = {{"in", scores, around}},
                                     .constants = {{"doubles", scale - 1}},
                                     .output = marks});
    const Extent result = marks.with_sample(in.format.sample);
    return graph
        .add({.call = graph.pixel_call("binarize/black_ink", result),
              .inputs = {{"classes", classes},
                         {"labels", add_hysteresis(graph, classes, "binarize")}},
              .output = result})
        .placed({.across = {1.0 / scale, 0}, .down = {0, 1.0 / scale}})
        .as_shades();
}

Image binarize(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    const Image levels = reference::page_levels(image);
    const bool has_greys =
        std::ranges::any_of(levels.bytes(), [](int level) { return level > 0 && level < 255; });
    return reference::binarize(image, settings.faintest,
                               settings.is_small(image.extent()) && has_greys);
}

/// Paper that fades into a shadow, with a dark area and strokes of any depth. The random content is
/// its grain.
void draw_page(Image& image, Random& random) {
    const int shadow = random.between(1, image.width());
    const int left = random.between(0, image.width());
    const int top = random.between(0, image.height());
    const double area = random.between(0, 80) / 100.0;
    const double stroke = random.between(0, 95) / 100.0;
    const int spacing = random.between(5, 40);
    const double grain = random.pick(std::array{0.01, 0.05, 0.3});
    const double unit = image.format().unit();
    image = reference::map_colours(image, [&](int x, int y, int c) {
        const double paper = 60 + 150.0 * std::min(x, shadow) / shadow;
        const double ground = x >= left && y >= top ? paper * area : paper;
        const bool is_stroke = (x + 2 * y) % spacing < 3 && y % 32 < 20;
        return ground * (is_stroke ? stroke : 1) * unit + grain * image.value(x, y, c);
    });
}

} // namespace

Filter binarize_filter() {
    return {
        .name = "binarize",
        .summary = "A scan in black and white, with faint writing kept and solid areas filled",
        .details =
            "Each stroke is cut out against the paper around it, at a level that follows its own "
            "darkness, so pencil stays beside print and in a shadow. A mark is dropped if no part "
            "of it is darker than the page's stains and grain. An area with sharp edges that is "
            "darker than two thirds of the paper is filled, unless it has much darker print on "
            "it; a paler one gets an outline. The result has one channel, and what was "
            "transparent is white.",
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::faintest,
                                Parameter::integer(
                                    "faintest", 0, 100, "4",
                                    "by how many percent ink is at least darker than its "
                                    "paper; about 25 drops print that shows through")},
                               {&Settings::double_below,
                                Parameter::integer(
                                    "double-below", 0, 100000, "0",
                                    "a page whose longer side has fewer pixels gets twice "
                                    "the size and resolution, so that small print keeps the "
                                    "shapes that its greys gave it; one with no greys does not")}},
                .plan = plan,
                .reference = binarize,
                .links =
                    [](const Settings& settings) {
                        return Links{.follows_content = settings.double_below > 0};
                    },
            },
        .float_error = 0,
        .trials = {{""}, {"15:double-below=5000", 20000}},
        .draw_for_test = draw_page,
    };
}

} // namespace clfilter
