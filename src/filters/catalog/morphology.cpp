#include "filters/filter.hpp"
#include "filters/passes/disk.hpp"
#include "filters/passes/extreme.hpp"
#include "filters/passes/missing.hpp"
#include "filters/passes/mix.hpp"
#include "filters/reference.hpp"

#include <cmath>

namespace clfilter {
namespace {

enum class Outline { square, disk };

struct Settings {
    int radius;
    Outline shape;
};

Plane add_extreme(Graph& graph, const Plane& in, const Settings& settings, Extreme keep) {
    const Border border = graph.rules().border;
    const Plane extreme =
        settings.shape == Outline::disk
            ? add_window_extreme(graph, in, disk_half_widths(settings.radius), keep, border)
            : add_square_extreme(graph, in, settings.radius, keep, border);
    // The kernels pass over NaN, and so would fill the edge of a hole.
    return in.missing ? add_restored(graph, extreme, in, {}) : extreme;
}

Image extreme(const Image& image, const Settings& settings, const PixelRules& rules, Extreme keep) {
    const int radius = settings.radius;
    const bool disk = settings.shape == Outline::disk;
    return reference::map_colours(image, [&](int x, int y, int c) {
        double best = image.value(x, y, c);
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx) {
                const double value = reference::sample(image, x + dx, y + dy, c, rules.border);
                if (!disk || dx * dx + dy * dy <= radius * radius)
                    best = keep == Extreme::least ? std::fmin(best, value) : std::fmax(best, value);
            }
        }
        return rules.missing && std::isnan(image.value(x, y, c)) ? NAN : best;
    });
}

/// What a filter gives: the result of its steps, or what they took away or added.
enum class Result { itself, removed, added };

Filter morphology(std::string name, std::string summary, const std::vector<Extreme>& steps,
                  Result result = Result::itself) {
    return {
        .name = std::move(name),
        .summary = std::move(summary),
        .example = "3:disk",
        .missing = MissingRule::marked,
        .labels = result == Result::itself ? LabelRule::picks : LabelRule::refuses,
        .keeps_unit = result == Result::itself,
        .is_local = true,
        .definition = Definition<Settings>{
            .parameters =
                {{&Settings::radius,
                  Parameter::integer("radius", 0, 200, "1", "the window's side is 2 x radius + 1")},
                 {&Settings::shape,
                  Parameter::choice("shape", {"square", "disk"},
                                    "a disk holds the pixels with dx^2 + dy^2 <= radius^2")}},
            .plan =
                [=](Graph& graph, const Plane& in, const Settings& settings) {
                    Plane plane = in;
                    for (const Extreme keep : steps)
                        plane = add_extreme(graph, plane, settings, keep);
                    return result == Result::itself ? plane
                           : result == Result::removed
                               ? add_arithmetic(graph, in, plane, OPERATION_SUBTRACT)
                               : add_arithmetic(graph, plane, in, OPERATION_SUBTRACT);
                },
            .reference =
                [=](const Image& given, const Settings& settings, const PixelRules& rules) {
                    Image image = given;
                    for (const Extreme keep : steps)
                        image = extreme(image, settings, rules, keep);
                    if (result == Result::itself)
                        return image;
                    return reference::map_colours(image, [&](int x, int y, int c) {
                        const double gain = image.value(x, y, c) - given.value(x, y, c);
                        return result == Result::added ? gain : -gain;
                    });
                },
        },
        .float_error = 0,
        .trials = {{"1"}, {"2"}, {"0"}, {"1:disk"}, {"5:disk", 6000}, {"20", 600}},
    };
}

} // namespace

Filter erode_filter() {
    return morphology("erode", "The darkest value in a window", {Extreme::least});
}

Filter dilate_filter() {
    return morphology("dilate", "The brightest value in a window", {Extreme::largest});
}

Filter open_filter() {
    return morphology("open", "Erode and then dilate, which removes bright specks",
                      {Extreme::least, Extreme::largest});
}

Filter close_filter() {
    return morphology("close", "Dilate and then erode, which removes dark specks",
                      {Extreme::largest, Extreme::least});
}

Filter tophat_filter() {
    return morphology("tophat",
                      "The picture minus its opening: bright details without their background",
                      {Extreme::least, Extreme::largest}, Result::removed);
}

Filter blackhat_filter() {
    return morphology("blackhat",
                      "The closing minus the picture: dark details without their background",
                      {Extreme::largest, Extreme::least}, Result::added);
}

} // namespace clfilter
