#include "base/error.hpp"
#include "filters/filter.hpp"
#include "filters/passes/ranges.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clfilter {
namespace {

struct Levels {
    Level black;
    Level white{255};
    double gamma = 1;
};

struct Brightness {
    double factor;
    Level offset;
};

struct Contrast {
    double factor;
    std::optional<Level> pivot; ///< Nothing for the mean.
};

Plane plan_invert(Graph& graph, const Plane& in, NoSettings /*none*/) {
    if (in.format.is_float())
        return add_line(graph, in, {1, -1});
    return add_curves(graph, in,
                      {[white = in.format.maximum()](int value) { return white - value; }});
}

Image invert(const Image& image, NoSettings /*none*/, const PixelRules& /*rules*/) {
    return reference::map_levels(image, [](double level) { return 255 - level; });
}

Plane plan_gamma(Graph& graph, const Plane& in, const Levels& settings) {
    if (in.format.is_float())
        return add_line(graph, in, {}, Bend::power, 1 / settings.gamma).as_fractions();
    return add_level_curve(graph, in, [power = 1 / settings.gamma](double level) {
        return 255 * std::pow(level / 255, power);
    });
}

void prepare_levels(Levels& settings) {
    if (settings.black.is_raw == settings.white.is_raw &&
        settings.black.number >= settings.white.number)
        throw Error(Fault::usage, "black must be below white");
}

Plane plan_levels(Graph& graph, const Plane& in, const Levels& settings) {
    const PixelFormat format = in.format;
    const double black = settings.black.levels(format);
    const double slope = 1 / (settings.white.levels(format) - black);
    if (black >= settings.white.levels(format))
        throw Error(Fault::file, "levels: black is not below white in a picture of {}",
                    format.name());
    const double power = 1 / settings.gamma;
    if (format.is_float())
        return add_line(graph, in,
                        Line::between(settings.black.stored(format), settings.white.stored(format)),
                        Bend::power, power)
            .as_shades();
    return add_level_curve(graph, in, [&](double level) {
        return 255 * std::pow(std::clamp((level - black) * slope, 0.0, 1.0), power);
    });
}

Image levels(const Image& image, const Levels& settings, const PixelRules& /*rules*/) {
    const double black = settings.black.levels(image.format());
    const double white = settings.white.levels(image.format());
    return reference::map_levels(image, [&](double level) {
        const double part = (level - black) / (white - black);
        return (part < 0 ? -255 : 255) * std::exp(std::log(std::abs(part)) / settings.gamma);
    });
}

Plane plan_brightness(Graph& graph, const Plane& in, const Brightness& settings) {
    const double offset = settings.offset.stored(in.format);
    if (in.format.is_float())
        return add_line(graph, in, {0, settings.factor, offset});
    return add_curves(graph, in, {[&](int value) { return value * settings.factor + offset; }});
}

Image brightness(const Image& image, const Brightness& settings, const PixelRules& /*rules*/) {
    return reference::map_levels(image, [&](double level) {
        return level * settings.factor + settings.offset.levels(image.format());
    });
}

Plane plan_float_contrast(Graph& graph, const Plane& in, const Contrast& settings) {
    const auto about = [factor = settings.factor](double pivot) {
        return Line{pivot, factor, pivot};
    };
    if (settings.pivot)
        return add_line(graph, in, about(settings.pivot->stored(in.format)));
    const Array ranges = add_ranges(graph, add_gray(graph, in), Colours::together);
    return add_lines(graph, in, add_lines_from(graph, ranges, [about](const Range& range) {
                         return about(range.mean);
                     }));
}

Plane plan_contrast(Graph& graph, const Plane& in, const Contrast& settings) {
    if (in.format.is_float())
        return plan_float_contrast(graph, in, settings);
    const auto about = [factor = settings.factor](double pivot) -> Curve {
        return [=](int value) { return value * factor + pivot * (1 - factor); };
    };
    if (settings.pivot)
        return add_curves(graph, in, {about(settings.pivot->stored(in.format))});
    return add_curves_from(graph, in, add_gray(graph, in), [about](const Histogram& histogram) {
        std::int64_t sum = 0;
        for (std::int64_t value = 0; value < std::ssize(histogram); ++value)
            sum += value * histogram[value];
        const std::int64_t count =
            std::max<std::int64_t>(std::reduce(histogram.begin(), histogram.end()), 1);
        const std::int64_t mean = (sum + count / 2) / count;
        return about(static_cast<double>(mean));
    });
}

Image contrast(const Image& image, const Contrast& settings, const PixelRules& rules) {
    const PixelFormat format = image.format();
    const std::vector<double> greys =
        reference::sorted_samples(reference::gray(image, rules.missing), 0, rules.missing);
    const double mean =
        std::reduce(greys.begin(), greys.end()) / std::max(static_cast<double>(greys.size()), 1.0);
    const double pivot =
        settings.pivot.value_or(Level{format.is_float() ? mean : std::round(mean), true})
            .levels(format);
    const double factor = settings.factor;
    return reference::map_levels(image,
                                 [&](double level) { return pivot + (level - pivot) * factor; });
}

Parameter gamma_parameter(const char* default_value) {
    return Parameter::real("gamma", 0.01, 100, default_value, "above 1 brightens the middle tones");
}

} // namespace

Filter abs_filter() {
    return {
        .name = "abs",
        .summary = "Make negative floats positive",
        .details = "Integers stay as they are.",
        .missing = MissingRule::by_sample,
        .is_local = true,
        .definition = Definition<>{
            .plan =
                [](Graph& graph, const Plane& in, NoSettings) {
                    return in.format.is_float() ? add_line(graph, in, {}, Bend::absolute) : in;
                },
            .reference =
                [](const Image& image, NoSettings, const PixelRules&) {
                    return reference::map_colours(
                        image, [&](int x, int y, int c) { return std::abs(image.value(x, y, c)); });
                },
        },
        .float_error = 0,
    };
}

Filter invert_filter() {
    return {
        .name = "invert",
        .summary = "The negative",
        .missing = MissingRule::by_sample,
        .is_local = true,
        .definition =
            Definition<>{
                .plan = plan_invert,
                .reference = invert,
            },
    };
}

Filter gamma_filter() {
    return {
        .name = "gamma",
        .summary = "Brighten or darken the middle tones",
        .details = "With white as 1, v^(1 / gamma). A negative float keeps its sign.",
        .missing = MissingRule::by_sample,
        .is_local = true,
        .definition =
            Definition<Levels>{
                .parameters = {{&Levels::gamma, gamma_parameter("2.2")}},
                .plan = plan_gamma,
                .reference = levels,
            },
        .tolerance = 1,
        .trials = {{""}, {"0.4"}},
    };
}

Filter levels_filter() {
    return {
        .name = "levels",
        .summary = "Stretch a range of levels to black and white",
        .example = "40:200",
        .missing = MissingRule::by_sample,
        .compares_levels = true,
        .is_local = true,
        .definition =
            Definition<Levels>{
                .parameters = {{&Levels::black, Parameter::level("black", 0, 255, "0",
                                                                 "the level that becomes black")},
                               {&Levels::white, Parameter::level("white", 0, 255, "255",
                                                                 "the level that becomes white")},
                               {&Levels::gamma, gamma_parameter("1")}},
                .prepare = prepare_levels,
                .plan = plan_levels,
                .reference = levels,
            },
        .tolerance = 1,
        .trials = {{"30:221"}, {"10.5:100:1.6"}},
    };
}

Filter brightness_filter() {
    return {
        .name = "brightness",
        .summary = "Multiply the colours, and add to them",
        .details = "v x factor + offset. The factor is that of Pillow's ImageEnhance.Brightness.",
        .example = "1.5",
        .missing = MissingRule::by_sample,
        .is_local = true,
        .definition =
            Definition<Brightness>{
                .parameters = {{&Brightness::factor,
                                Parameter::real("factor", 0, 10, "1",
                                                "0 gives black, and 1 no change")},
                               {&Brightness::offset,
                                Parameter::level("offset", -255, 255, "0", "levels to add")}},
                .plan = plan_brightness,
                .reference = brightness,
            },
        .tolerance = 1,
        .trials = {{"1.37"}, {"0.61:-20"}, {.settings = "offset=40", .exact = true}},
    };
}

Filter contrast_filter() {
    Parameter pivot = Parameter::level("pivot", 0, 255, "mean",
                                       "the level that stays; a number lets rows stream");
    pivot.choices = {"mean"};
    return {
        .name = "contrast",
        .summary = "Move the colours away from a middle level, or toward it",
        .details = "pivot + (v - pivot) x factor. As in Pillow's ImageEnhance.Contrast, the pivot "
                   "is the image's mean grey unless it is given.",
        .example = "1.7",
        .missing = MissingRule::by_sample,
        .takes_statistics = true,
        .is_local = true,
        .definition =
            Definition<Contrast>{
                .parameters = {{&Contrast::factor,
                                Parameter::real("factor", 0, 10, "1",
                                                "0 gives flat grey, and 1 no change")},
                               {&Contrast::pivot, pivot}},
                .plan = plan_contrast,
                .reference = contrast,
            },
        .tolerance = 1,
        .trials = {{"3.21"}, {"0.43:128"}},
    };
}

} // namespace clfilter
