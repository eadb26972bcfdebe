#include "base/error.hpp"
#include "filters/canvas_reference.hpp"
#include "filters/filter.hpp"
#include "filters/gravity.hpp"
#include "filters/passes/canvas.hpp"
#include "graph/border.hpp"

#include <cmath>

namespace clfilter {
namespace {

struct Settings {
    enum class Rule { color, clamp, mirror, zero };
    std::vector<double> margin;
    std::vector<double> size;
    Gravity gravity;
    std::vector<double> color;
    Rule border;
    bool exact;
};

void prepare(Settings& settings) {
    std::vector<double>& margin = settings.margin;
    if (margin.empty() == settings.size.empty())
        throw Error(Fault::usage,
                    "give either a margin or a size, as in pad:20 or pad:size=800x800");
    if (margin.size() == 3 || margin.size() > 4 ||
        std::ranges::any_of(margin, [](double side) { return side != std::floor(side); }))
        throw Error(Fault::usage, "margin must be 1, 2 or 4 whole numbers");
    if (!settings.color.empty() && settings.border != Settings::Rule::color)
        throw Error(Fault::usage, "give either a color or a border rule");
}

/// The result's place, if the picture lies at (0, 0).
Box box_around(const Settings& settings, const Extent& given) {
    if (settings.size.empty()) {
        const auto side = [&](std::size_t i) {
            return static_cast<int>(settings.margin[i % settings.margin.size()]);
        };
        const Box box{-side(0), -side(1), given.width + side(0) + side(2),
                      given.height + side(1) + side(3)};
        if (std::max(box.width, box.height) > longest_side)
            throw Error(Fault::file, "pad: {}x{} is past the limit of {} pixels a side", box.width,
                        box.height, longest_side);
        return box;
    }
    const Extent asked{static_cast<int>(settings.size[0]), static_cast<int>(settings.size[1])};
    const Extent outer{std::max(asked.width, given.width), std::max(asked.height, given.height)};
    if (outer != asked && settings.exact)
        throw Error(Fault::file, "pad: an image of {}x{} does not fit in {}x{}", given.width,
                    given.height, asked.width, asked.height)
            .with_hint("resize:fit shrinks it first, and exact=no leaves a longer side as it is");
    const Box picture = box_within(given, outer, settings.gravity);
    return {-picture.x, -picture.y, outer.width, outer.height};
}

std::vector<int> extended(int first, int count, int size, Border border) {
    std::vector<int> places = coordinates(first, count);
    for (int& place : places)
        place = coordinate_inside(place, size, border);
    return places;
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const Box box = box_around(settings, in);
    if (settings.border == Settings::Rule::color)
        return add_canvas(graph, in, box, Background(settings.color, in));
    if (settings.border == Settings::Rule::zero) {
        Background zeros({}, in);
        zeros.pixel = {};
        return add_canvas(graph, in, box, zeros);
    }
    const Border border =
        settings.border == Settings::Rule::mirror ? Border::mirror : Border::clamp;
    return add_remap(graph, in, extended(box.x, box.width, in.width, border),
                     extended(box.y, box.height, in.height, border))
        .placed({.origin = {1.0 * box.x, 1.0 * box.y}});
}

Image pad(const Image& image, const Settings& settings, const PixelRules& rules) {
    constexpr std::array<std::optional<Border>, 4> borders{std::nullopt, Border::clamp,
                                                           Border::mirror, Border::zero};
    return reference::Canvas(image, settings.color, rules)
        .cropped(box_around(settings, image.extent()),
                 borders.at(static_cast<int>(settings.border)));
}

Links links(const Settings& settings) {
    return {.computes = !settings.color.empty() || settings.border == Settings::Rule::zero,
            .fills = settings.border == Settings::Rule::color};
}

} // namespace

Filter pad_filter() {
    return {
        .name = "pad",
        .summary = "Add a margin, or enlarge the canvas to a size",
        .details = "Grey becomes colour, or alpha is added, if the colour needs that.",
        .example = "size=320x240:color=#3366aa",
        .missing = MissingRule::marked,
        .labels = LabelRule::moves,
        .keeps_unit = true,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::margin,
                      Parameter::list("margin", 0, longest_side,
                                      "in pixels: ALL, or ACROSS,DOWN, or LEFT,TOP,RIGHT,BOTTOM")},
                     {&Settings::size,
                      Parameter::size("size", "in place of a margin: the result's")},
                     {&Settings::gravity, gravity_parameter("for size: where the picture lies")},
                     {&Settings::color,
                      Parameter::background(
                          "color", "without it, transparent if there is alpha, and else white")},
                     {&Settings::border,
                      Parameter::choice("border", {"color", "clamp", "mirror", "zero"},
                                        "clamp repeats the edge pixels, and mirror reflects the "
                                        "picture about them")},
                     {&Settings::exact,
                      Parameter::choice("exact", {"yes", "no"},
                                        "for size: a side that is longer already is an error, or "
                                        "with no it stays")}},
                .prepare = prepare,
                .plan = plan,
                .reference = pad,
                .links = links,
            },
        .float_error = 0,
        .trials = {{"3"},
                   {"size=40x9:southeast:exact=no:color=#20c0ff"},
                   {"2,0:transparent"},
                   {"9,1,0,7:mirror"},
                   {"1:color=200"},
                   {"1,2:clamp"},
                   {"0,3,1,0:zero"}},
    };
}

} // namespace clfilter
