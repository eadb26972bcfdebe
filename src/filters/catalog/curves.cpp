#include "base/error.hpp"
#include "filters/filter.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clfilter {
namespace {

void plan_levels(Graph& graph, const Settings& settings) {
    const double black = settings.real("black");
    const double slope = 1 / (settings.real("white") - black);
    const double power = 1 / settings.real("gamma");
    add_level_curve(graph, [=](double level) {
        return 255 * std::pow(std::clamp((level - black) * slope, 0.0, 1.0), power);
    });
}

Image levels(const Image& image, double black, double white, double gamma) {
    return reference::map_levels(image, [=](double level) {
        return level <= black ? 0
                              : 255 * std::exp(std::log((level - black) / (white - black)) / gamma);
    });
}

void plan_contrast(Graph& graph, const Settings& settings) {
    const double factor = settings.real("factor");
    const auto about = [factor](double pivot) -> Curve {
        return [=](int value) { return value * factor + pivot * (1 - factor); };
    };
    if (settings.text("pivot") != "mean")
        return add_curves(graph, {about(settings.real("pivot") * graph.current().format.level())});
    const PlaneId image = graph.last();
    add_curves_from(graph, image, add_gray(graph), [about](const Histogram& histogram) {
        std::int64_t sum = 0;
        for (std::int64_t value = 0; value < std::ssize(histogram); ++value)
            sum += value * histogram[value];
        const std::int64_t count =
            std::max<std::int64_t>(std::reduce(histogram.begin(), histogram.end()), 1);
        const std::int64_t mean = (sum + count / 2) / count;
        return about(static_cast<double>(mean));
    });
}

Image contrast(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    const Image grey = reference::gray(image);
    double sum = 0;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            sum += grey.at(x, y, 0);
    const double pivot =
        settings.text("pivot") == "mean"
            ? std::round(sum / image.width() / image.height()) / image.format().level()
            : settings.real("pivot");
    const double factor = settings.real("factor");
    return reference::map_levels(image,
                                 [&](double level) { return pivot + (level - pivot) * factor; });
}

Parameter gamma_parameter(const char* fallback) {
    return Parameter::real("gamma", 0.01, 100, fallback, "above 1 brightens the middle tones");
}

} // namespace

Filter invert_filter() {
    return {
        .name = "invert",
        .summary = "The negative",
        .plan =
            [](Graph& graph, const Settings&) {
                add_curves(graph, {[white = graph.current().format.maximum()](int value) {
                               return white - value;
                           }});
            },
        .reference =
            [](const Image& image, const Settings&, const PixelRules&) {
                return reference::map_levels(image, [](double level) { return 255 - level; });
            },
    };
}

Filter gamma_filter() {
    return {
        .name = "gamma",
        .summary = "Brighten or darken the middle tones",
        .details = "With white as 1, v^(1 / gamma).",
        .parameters = {gamma_parameter("2.2")},
        .plan =
            [](Graph& graph, const Settings& settings) {
                add_level_curve(graph, [power = 1 / settings.real("gamma")](double level) {
                    return 255 * std::pow(level / 255, power);
                });
            },
        .reference =
            [](const Image& image, const Settings& settings, const PixelRules&) {
                return levels(image, 0, 255, settings.real("gamma"));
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
        .parameters = {Parameter::real("black", 0, 255, "0", "the level that becomes black"),
                       Parameter::real("white", 0, 255, "255", "the level that becomes white"),
                       gamma_parameter("1")},
        .prepare =
            [](Settings& settings) {
                if (settings.real("black") >= settings.real("white"))
                    throw Error(Fault::usage, "black must be below white");
            },
        .plan = plan_levels,
        .reference =
            [](const Image& image, const Settings& settings, const PixelRules&) {
                return levels(image, settings.real("black"), settings.real("white"),
                              settings.real("gamma"));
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
        .parameters = {Parameter::real("factor", 0, 10, "1", "0 gives black, and 1 no change"),
                       Parameter::real("offset", -255, 255, "0", "levels to add")},
        .plan =
            [](Graph& graph, const Settings& settings) {
                const double offset = settings.real("offset") * graph.current().format.level();
                add_curves(graph, {[offset, factor = settings.real("factor")](int value) {
                               return value * factor + offset;
                           }});
            },
        .reference =
            [](const Image& image, const Settings& settings, const PixelRules&) {
                return reference::map_levels(image, [&](double level) {
                    return level * settings.real("factor") + settings.real("offset");
                });
            },
        .tolerance = 1,
        .trials = {{"1.37"}, {"0.61:-20"}, {.settings = "offset=40", .exact = true}},
    };
}

Filter contrast_filter() {
    Parameter pivot =
        Parameter::real("pivot", 0, 255, "mean", "the level that stays; a number lets rows stream");
    pivot.choices = {"mean"};
    return {
        .name = "contrast",
        .summary = "Move the colours away from a middle level, or toward it",
        .details = "pivot + (v - pivot) x factor. As in Pillow's ImageEnhance.Contrast, the pivot "
                   "is the image's mean grey unless it is given.",
        .example = "1.7",
        .parameters = {Parameter::real("factor", 0, 10, "1", "0 gives flat grey, and 1 no change"),
                       pivot},
        .plan = plan_contrast,
        .reference = contrast,
        .tolerance = 1,
        .trials = {{"3.21"}, {"0.43:128"}},
    };
}

} // namespace clfilter
