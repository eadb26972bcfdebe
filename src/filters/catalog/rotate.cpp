#include "filters/canvas_reference.hpp"
#include "filters/filter.hpp"
#include "filters/passes/canvas.hpp"

#include <cmath>

namespace clfilter {
namespace {

struct Settings {
    std::optional<double> angle;
    bool expand;
    std::vector<double> background;
    Interpolation method;

    [[nodiscard]] double degrees() const { return angle.value_or(90); }
    /// From 0 to 3, if the angle is a right one.
    [[nodiscard]] std::optional<int> quarters() const {
        if (std::fmod(degrees(), 90) != 0)
            return std::nullopt;
        return (static_cast<int>(degrees() / 90) + 4) % 4;
    }
};

/// Of a slanted picture.
Extent canvas_for(const Settings& settings, const Extent& given) {
    return settings.expand ? turned_extent(given, settings.degrees()) : given;
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    if (const auto quarters = settings.quarters()) {
        constexpr std::array orientations{1, 6, 3, 8};
        Plane turned = add_upright(graph, in, orientations.at(*quarters));
        const int more = turned.width - in.width;
        if (settings.expand || more == 0)
            return turned;
        return add_canvas(graph, turned, {more / 2, -more / 2, in.width, in.height},
                          {settings.background, in});
    }
    const Extent canvas = canvas_for(settings, in);
    return add_rotation(graph, in, settings.degrees(), canvas.width, canvas.height,
                        Background(settings.background, in),
                        in.codes ? Interpolation::nearest : settings.method);
}

Image rotate(const Image& given, const Settings& settings, const PixelRules& rules) {
    if (!settings.quarters()) {
        const Extent canvas = canvas_for(settings, given.extent());
        return reference::Canvas(given, settings.background, rules)
            .turned(settings.degrees(), canvas.width, canvas.height, rules, {},
                    rules.are_labels ? Interpolation::nearest : settings.method);
    }
    Image image = given;
    for (int quarter = 0; quarter < *settings.quarters(); ++quarter)
        image = reference::generate(
            {image.height(), image.width(), image.format()},
            [&](int x, int y, int c) { return image.value(y, image.height() - 1 - x, c); });
    if (settings.expand || image.extent() == given.extent())
        return image;
    return reference::Canvas(image, settings.background, rules)
        .cropped({(image.width() - given.width()) / 2, (image.height() - given.height()) / 2,
                  given.width(), given.height()});
}

Links links(const Settings& settings) {
    const bool fills = !settings.quarters() || !settings.expand;
    return {.computes = (fills && !settings.background.empty()) ||
                        (!settings.quarters() && settings.method != Interpolation::nearest),
            .fills = fills};
}

Parameter angle_parameter() {
    Parameter angle = Parameter::real("angle", -360, 360, "90", "in degrees");
    angle.choices = {"90", "180", "270"};
    return angle;
}

} // namespace

Filter rotate_filter() {
    return {
        .name = "rotate",
        .summary = "Turn the image clockwise, by any angle",
        .details = "Right angles only move pixels. Other angles are bicubic (Catmull-Rom), about "
                   "the centre, and the picture's edges blend into the background.",
        .example = "-12",
        .missing = MissingRule::marked,
        .labels = LabelRule::moves,
        .keeps_unit = true,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::angle, angle_parameter()},
                     {&Settings::expand,
                      Parameter::choice("expand", {"yes", "no"},
                                        "with no, the size stays and the corners are cut off")},
                     {&Settings::background,
                      Parameter::background(
                          "background",
                          "without it, transparent if there is alpha, and else white")},
                     {&Settings::method,
                      Parameter::choice("method", {"bicubic", "nearest"},
                                        "nearest only moves pixels, so a mask keeps its classes")}},
                .plan = plan,
                .reference = rotate,
                .links = links,
            },
        .tolerance = 1,
        .trials = {{.settings = "90", .exact = true},
                   {.settings = "180", .exact = true},
                   {.settings = "-90:expand=no:red", .exact = true},
                   {"-17.3", 600},
                   {.settings = "31.7:nearest", .most_pixels = 10000, .exact = true},
                   {"128:expand=no:background=40", 10000}},
    };
}

} // namespace clfilter
