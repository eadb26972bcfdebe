#include "filters/canvas_reference.hpp"
#include "filters/filter.hpp"
#include "filters/ink_map.hpp"
#include "filters/page_levels.hpp"
#include "filters/paper.hpp"
#include "filters/passes/canvas.hpp"
#include "filters/skew.hpp"
#include "scan/constants.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clfilter {
namespace {

struct Settings {
    enum class Size { grow, same };
    double limit;
    std::vector<double> background;
    bool edges;
    Size canvas;
};

/// An angle at the very limit may be found a little past it.
bool is_too_crooked(double skew, const Settings& settings) {
    return std::abs(skew) > settings.limit + 0.1;
}

/// Turning blurs a little, which a page that is nearly straight is not worth.
bool is_worth_turning(std::optional<double> skew, const Settings& settings) {
    return skew && std::abs(*skew) > 0.04 && !is_too_crooked(*skew, settings);
}

/// The page's own size, unless turning it back by `skew` would push ink off that.
Extent canvas_for(const Extent& page, double skew, const InkMap& ink) {
    const double cosine = std::cos(skew * std::numbers::pi / 180);
    const double sine = std::sin(skew * std::numbers::pi / 180);
    const auto leaves = [&](const Box& cell) {
        for (const int column : {cell.x, cell.x + cell.width}) {
            for (const int row : {cell.y, cell.y + cell.height}) {
                const double x = column - page.width / 2.0;
                const double y = row - page.height / 2.0;
                if (2 * std::abs(x * cosine + y * sine) > page.width ||
                    2 * std::abs(y * cosine - x * sine) > page.height)
                    return true;
            }
        }
        return false;
    };
    return ink.inked(leaves).empty() ? page : turned_extent(page, skew);
}

/// The distance between the samples of kernels/scan/rim.cl, which together span a few lines of
/// text.
int rim_step(const Extent& page) {
    return std::max(std::max(page.width, page.height) / 400, 2);
}

Plane add_rim(Graph& graph, const Plane& in) {
    const Extent result{in.width + 2, in.height + 2, in.format};
    return graph
        .add({.call = moving_call(graph, "scan/rim", result, 1),
              .inputs = {{"in", in, Reach::whole(in.height)},
                         {"levels", add_page_levels(graph, in), Reach::whole(in.height)}},
              .constants = {{"step", rim_step(in)}},
              .output = result})
        .placed({.origin = {-1, -1}});
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    InkStrips ink = InkStrips::of(in);
    if (ink.count == 0)
        return in;
    const Plane grey = add_page_levels(graph, in);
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

    auto skew = graph.is_rehearsal() ? settings.limit : find_skew(ink, settings.limit);
    const bool by_edges = !skew && settings.edges;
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
    const double angle = skew.value_or(0);
    Extent canvas = in;
    if (settings.canvas == Settings::Size::grow) {
        const InkMap ink_map = InkMap::wait_for(graph, in, InkMap::Ink::edges);
        canvas = graph.is_rehearsal() ? turned_extent(in, angle) : canvas_for(in, angle, ink_map);
    }
    if (settings.background.empty())
        return add_rotation(graph, add_rim(graph, in), -angle, canvas.width, canvas.height, {});
    return add_rotation(graph, in, -angle, canvas.width, canvas.height,
                        Background(settings.background, in.format));
}

Image with_rim(const Image& image, const Image& levels) {
    const int step = rim_step(image.extent());
    const Extent result{image.width() + 2, image.height() + 2, image.format()};
    return reference::generate(result, [&](int column, int row, int c) {
        const int x = std::clamp(column - 1, 0, image.width() - 1);
        const int y = std::clamp(row - 1, 0, image.height() - 1);
        if (x == column - 1 && y == row - 1)
            return image.value(x, y, c);
        std::vector<std::pair<double, double>> edge;
        const bool is_side = y == row - 1;
        const int last = (is_side ? image.height() : image.width()) - 1;
        const int reach = RIM_SAMPLES / 2 * step;
        const int middle = std::max(std::min(is_side ? y : x, last - reach), reach);
        for (int at = middle - reach; at <= middle + reach; at += step) {
            const auto [u, v] = is_side ? std::pair{x, at} : std::pair{at, y};
            edge.emplace_back(reference::sample(levels, u, v, 0, Border::clamp),
                              reference::sample(image, u, v, c, Border::clamp));
        }
        std::ranges::stable_sort(edge, {}, &std::pair<double, double>::first);
        return edge[edge.size() / 2].second;
    });
}

Image deskew(const Image& image, const Settings& settings, const PixelRules& rules) {
    const Image grey = reference::page_levels(image);
    InkStrips ink = InkStrips::of(image.extent());
    if (ink.count == 0)
        return image;
    for (int x = 0; x < ink.count * ink.width; ++x) {
        for (int y = 0; y < ink.rows; ++y) {
            const int paper = std::min(reference::paper_beside(grey, x, y, 0, -1),
                                       reference::paper_beside(grey, x, y, 0, 1));
            const int depth = paper - grey.at(x, y, 0);
            if (depth > FAINTEST_INK)
                ink.sums[ink.place(x / ink.width, y)] +=
                    static_cast<std::uint16_t>(depth - FAINTEST_INK);
        }
    }
    auto skew = find_skew(ink, settings.limit);
    if (!skew && settings.edges)
        skew = Paper::in(image).skew();
    if (!is_worth_turning(skew, settings))
        return image;
    const double angle = skew.value_or(0);
    const Extent canvas =
        settings.canvas == Settings::Size::same
            ? image.extent()
            : canvas_for(image.extent(), angle, InkMap::in(image, InkMap::Ink::edges));
    if (settings.background.empty())
        return reference::Canvas(with_rim(image, grey))
            .turned(-angle, canvas.width, canvas.height, rules, Border::clamp);
    return reference::Canvas(image, settings.background)
        .turned(-angle, canvas.width, canvas.height, rules);
}

/// Slanted dark lines on paper, through which the random content shows faintly. Half of the pages
/// have a blank margin.
void draw_lines(Image& image, Random& random) {
    const double slope = random.between(-200, 200) / 1000.0;
    const int margin = random.between(0, 1) * std::min(image.width(), image.height()) / 4;
    const PixelFormat format = image.format();
    image = reference::map_colours(image, [&](int x, int y, int c) {
        const bool is_blank =
            std::min({x, y, image.width() - 1 - x, image.height() - 1 - y}) < margin;
        const double phase = is_blank ? 2 : std::abs(std::remainder(y - slope * x, 11));
        return (40 + 170 * std::min(phase / 2, 1.0)) * format.unit() + image.value(x, y, c) / 100;
    });
}

} // namespace

Filter deskew_filter() {
    return {
        .name = "deskew",
        .summary = "Turn a page so that its lines of text are level",
        .details =
            "It finds the angle at which dark, thin strokes line up best, to within 0.1 "
            "degree, and turns the page back as rotate does. The size stays if the corners that "
            "this cuts off are blank; else the canvas grows to hold the whole picture. A picture "
            "that has no such lines, or is within 0.05 degree of level, keeps every pixel. "
            "The result has shades of grey, even from a 1-bit file. Pixels are taken to be "
            "square, so resize a fax first.",
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::limit, Parameter::real("limit", 1, 30, "12",
                                                                  "the largest angle, in degrees")},
                               {&Settings::background,
                                Parameter::background("background",
                                                      "for the corners; without it, the paper or "
                                                      "the frame at each edge is continued")},
                               {&Settings::edges,
                                Parameter::choice(
                                    "edges", {"no", "yes"},
                                    "with yes, a page that is blank or lies sideways goes by the "
                                    "edges of its paper in a dark frame")},
                               {&Settings::canvas,
                                Parameter::choice(
                                    "canvas", {"grow", "same"},
                                    "with same, the size stays even if that cuts off ink")}},
                .plan = plan,
                .reference = deskew,
                .links = [](const Settings&) { return Links{.follows_content = true}; },
            },
        .tolerance = 1,
        .trials = {{""}, {"background=90:edges"}, {"same"}},
        .draw_for_test = draw_lines,
    };
}

} // namespace clfilter
