#include "base/error.hpp"
#include "filters/filter.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

struct Settings {
    std::optional<double> degrees;
};

void prepare(Settings& settings) {
    if (!settings.degrees)
        throw Error(Fault::usage, "an angle is needed, as in hue:30");
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    doubt_bands(graph, in, "hue");
    const double sixths = std::fmod(settings.degrees.value_or(0) + 360, 360) / 60;
    return in.format.colours() == 1
               ? in
               : graph.add_point_pass("tone/hue", in, in.format.channels,
                                      {{"sixths", static_cast<float>(sixths)}});
}

Image hue(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    if (image.format().colours() == 1)
        return image;
    return reference::map_colours(image, [&](int x, int y, int c) -> double {
        const std::array colour{image.value(x, y, 0), image.value(x, y, 1), image.value(x, y, 2)};
        if (!std::isfinite(colour[0] + colour[1] + colour[2]))
            return NAN;
        const auto [least, most] = std::ranges::minmax(colour);
        if (least == most)
            return most;
        const auto top = std::ranges::max_element(colour) - colour.begin();
        const double angle = 120.0 * static_cast<double>(top) +
                             60 * (colour[(top + 1) % 3] - colour[(top + 2) % 3]) / (most - least);
        // A colour is full within 60 degrees of its own angle, and gone from 120 on.
        const double away =
            std::abs(std::remainder(angle + settings.degrees.value_or(0) - 120 * c, 360));
        return least + (most - least) * std::clamp(2 - away / 60, 0.0, 1.0);
    });
}

} // namespace

Filter hue_filter() {
    return {
        .name = "hue",
        .summary = "Turn the colours around the colour wheel",
        .details = "The hue of HSV, whose saturation and value stay: 120 turns red into green.",
        .example = "120",
        .missing = MissingRule::by_pixel,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::degrees, Parameter::real("degrees", -360, 360, "",
                                                                    "from red toward yellow")}},
                .prepare = prepare,
                .plan = plan,
                .reference = hue,
            },
        .tolerance = 1,
        .trials = {{.settings = "120", .exact = true}, {"37.5"}, {"-11"}},
    };
}

} // namespace clfilter
