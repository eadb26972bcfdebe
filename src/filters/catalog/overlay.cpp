#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/canvas_reference.hpp"
#include "filters/chain.hpp"
#include "filters/gravity.hpp"
#include "filters/passes/light.hpp"
#include "filters/passes/mix.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

struct Settings {
    std::string picture;
    Gravity gravity;
    int margin;
    double opacity;
    std::optional<double> scale;
};

void prepare(Settings& settings) {
    if (settings.picture.empty())
        throw Error(Fault::usage, "a picture is needed: @input, @NAME or a file");
}

Step scaling(const Extent& under, double scale) {
    return parse_step(fmt::format("resize:{}", std::max(std::lround(under.width * scale), 1L)));
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    Plane top = add_in_space_of(graph, graph.picture(settings.picture), in);
    if (settings.scale)
        top = scaling(in, *settings.scale).plan(graph, top);
    const Box box = box_within(top, in, settings.gravity, settings.margin);
    if (box.x >= in.width || box.y >= in.height || box.x + top.width <= 0 ||
        box.y + top.height <= 0)
        graph.surroundings().warn(
            fmt::format("overlay: the margin puts {} outside a picture of {}x{}",
                        quote(settings.picture), in.width, in.height));
    return add_overlay(graph, in, top, box, settings.opacity);
}

Image overlay(const Image& image, const Settings& settings, const PixelRules& rules) {
    const PixelFormat format = image.format();
    const Image& given = reference::named(rules, settings.picture);
    const Image top = reference::in_type(
        settings.scale ? scaling(image.extent(), *settings.scale).reference(given, rules) : given,
        format.sample);
    return reference::overlaid(
        image, top, box_within(top.extent(), image.extent(), settings.gravity, settings.margin),
        settings.opacity);
}

} // namespace

Filter overlay_filter() {
    return {
        .name = "overlay",
        .summary = "Lay another picture on top, such as a watermark",
        .details = "It may have any size, and what hangs over is cut off. The result keeps this "
                   "picture's size and sample type.",
        .example = "@input:southeast:8:0.9:0.4",
        .missing = MissingRule::by_sample,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::picture, Parameter::path("picture", "@input, @NAME or a file")},
                     {&Settings::gravity,
                      gravity_parameter("where it lies; top-left and the like work too")},
                     {&Settings::margin,
                      Parameter::integer("margin", 0, longest_side, "0",
                                         "pixels between it and the edges that it lies at")},
                     {&Settings::opacity,
                      Parameter::real("opacity", 0, 1, "1", "multiplies its alpha")},
                     {&Settings::scale,
                      Parameter::real(
                          "scale", 0.0001, 1, "",
                          "its width as a part of this picture's; without it, it keeps its size")}},
                .prepare = prepare,
                .plan = plan,
                .reference = overlay,
                .links = [](const Settings& settings) { return Links{{settings.picture}}; },
            },
        .tolerance = 1,
        .trials = {{"@small"}, {"@small:southeast:2:0.617"}, {"@other:northwest:3"}},
    };
}

} // namespace clfilter
