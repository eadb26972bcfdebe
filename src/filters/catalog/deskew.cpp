#include "filters/canvas_reference.hpp"
#include "filters/filter.hpp"
#include "filters/paper.hpp"
#include "filters/passes/canvas.hpp"
#include "filters/passes/tone.hpp"
#include "filters/skew.hpp"
#include "scan/constants.h"

#include <fmt/core.h>

#include <cmath>

namespace clfilter {
namespace {

struct Settings {
    enum class Edges { no, yes };
    double limit;
    std::vector<double> background;
    Edges edges;
};

/// An angle at the very limit may be found a little past it.
bool is_too_crooked(double skew, const Settings& settings) {
    return std::abs(skew) > settings.limit + 0.1;
}

/// Turning blurs a little, which a page that is nearly straight is not worth.
bool is_worth_turning(std::optional<double> skew, const Settings& settings) {
    return skew && std::abs(*skew) > 0.04 && !is_too_crooked(*skew, settings);
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    InkStrips ink = InkStrips::of(in);
    if (ink.count == 0)
        return in;
    const Plane grey = add_gray(graph, in, false);
    KernelCall call = graph.pixel_call("scan/ink_strips", grey);
    call.columns = ink.count;
    call.array_rows = in.height;
    call.effort = 10;
    const Array sums =
        graph.add_array({.call = call,
                         .inputs = {{"in", grey, Reach::whole(in.height)}},
                         .constants = {{"strip_width", ink.width}, {"stroke", ink_stroke(in)}},
                         .output = ArrayExtent{Scalar::u16, ink.sums.size()}});
    ink.sums = numbers_of<std::uint16_t>(graph.wait_for(sums, {in}));

    auto skew = find_skew(ink, settings.limit);
    const bool by_edges = !skew && settings.edges == Settings::Edges::yes;
    if (by_edges)
        skew = Paper::wait_for(graph, in).skew();
    if (skew && is_too_crooked(*skew, settings))
        graph.surroundings().warn(fmt::format(
            "deskew leaves it as it is: it seems turned by {:.0f} degrees, and limit is {}", *skew,
            settings.limit));
    graph.surroundings().note(skew ? fmt::format("deskew finds its {} turned by {:.2f} degrees",
                                                 by_edges ? "edges" : "lines", *skew)
                                   : "deskew finds no lines");
    if (!is_worth_turning(skew, settings))
        return in;
    return add_rotation(graph, in, -skew.value_or(0), in.width, in.height,
                        settings.background.empty()
                            ? std::nullopt
                            : std::optional(Background(settings.background, in.format)));
}

Image deskew(const Image& image, const Settings& settings, const PixelRules& rules) {
    const Image grey = reference::gray(image);
    InkStrips ink = InkStrips::of(image.extent());
    if (ink.count == 0)
        return image;
    const auto paper = [&](int x, int y, int direction) {
        int brightest = 0;
        for (const int strokes : {1, 2, 4}) {
            const int row =
                std::clamp(y + direction * strokes * ink_stroke(image.extent()), 0, ink.rows - 1);
            brightest = std::max(brightest, reference::whole_level(grey, x, row));
        }
        return brightest;
    };
    for (int x = 0; x < ink.count * ink.width; ++x) {
        for (int y = 0; y < ink.rows; ++y) {
            const int depth =
                std::min(paper(x, y, -1), paper(x, y, 1)) - reference::whole_level(grey, x, y);
            if (depth > FAINTEST_INK)
                ink.sums[ink.place(x / ink.width, y)] +=
                    static_cast<std::uint16_t>(depth - FAINTEST_INK);
        }
    }
    auto skew = find_skew(ink, settings.limit);
    if (!skew && settings.edges == Settings::Edges::yes)
        skew = Paper::in(image).skew();
    if (!is_worth_turning(skew, settings))
        return image;
    return reference::Canvas(image, settings.background)
        .turned(-skew.value_or(0), image.width(), image.height(), rules,
                settings.background.empty() ? std::optional(Border::clamp) : std::nullopt);
}

/// Slanted dark lines on paper, through which the random content shows faintly.
void draw_lines(Image& image, Random& random) {
    const double slope = random.between(-200, 200) / 1000.0;
    const PixelFormat format = image.format();
    image = reference::map_colours(image, [&](int x, int y, int c) {
        const double phase = std::abs(std::remainder(y - slope * x, 11));
        return (40 + 170 * std::min(phase / 2, 1.0)) * format.unit() + image.value(x, y, c) / 100;
    });
}

} // namespace

Filter deskew_filter() {
    return {
        .name = "deskew",
        .summary = "Turn a page so that its lines of text are level",
        .details = "It finds the angle at which dark, thin strokes line up best, to within 0.1 "
                   "degree, and turns the page back as rotate does, at the same size. A picture "
                   "that has no such lines, or is within 0.05 degree of level, keeps every pixel. "
                   "The result has shades of grey, even from a 1-bit file. Pixels are taken to be "
                   "square, so resize a fax first.",
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::limit, Parameter::real("limit", 1, 30, "12",
                                                                  "the largest angle, in degrees")},
                               {&Settings::background,
                                Parameter::background(
                                    "background", "for the corners; without it, the edge pixels "
                                                  "are repeated, whether they are paper or frame")},
                               {&Settings::edges,
                                Parameter::choice(
                                    "edges", {"no", "yes"},
                                    "with yes, a page that is blank or lies sideways goes by the "
                                    "edges of its paper in a dark frame")}},
                .plan = plan,
                .reference = deskew,
                .links = [](const Settings&) { return Links{.follows_content = true}; },
            },
        .tolerance = 1,
        .trials = {{""}, {"background=90:edges"}},
        .draw_for_test = draw_lines,
    };
}

} // namespace clfilter
