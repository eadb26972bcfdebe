#include "base/error.hpp"
#include "filters/filter.hpp"
#include "filters/passes/lines.hpp"
#include "filters/reference.hpp"

namespace clfilter {
namespace {

struct Settings {
    std::vector<double> mean;
    std::vector<double> deviation;

    [[nodiscard]] bool names_colours() const { return mean.size() == 3 || deviation.size() == 3; }
    [[nodiscard]] double mean_of(int colour) const { return mean[colour % mean.size()]; }
    [[nodiscard]] double deviation_of(int colour) const {
        return deviation[colour % deviation.size()];
    }
};

void prepare(Settings& settings) {
    for (const std::vector<double>* numbers : {&settings.mean, &settings.deviation})
        if (numbers->size() != 1 && numbers->size() != 3)
            throw Error(Fault::usage, "mean and std each need one number or three, as in "
                                      "mean=0.485,0.456,0.406:std=0.229,0.224,0.225");
}

/// Each step rounds to a float, as those of torchvision's ToTensor and Normalize do.
Table table_for(PixelFormat format, const Settings& settings) {
    std::vector<float> table;
    for (int c = 0; c < format.channels; ++c) {
        const bool is_colour = c < format.colours();
        const auto mean = static_cast<float>(is_colour ? settings.mean_of(c) : 0);
        const auto deviation = static_cast<float>(is_colour ? settings.deviation_of(c) : 1);
        for (int value = 0; value <= UINT8_MAX; ++value)
            table.push_back((static_cast<float>(value) / UINT8_MAX - mean) / deviation);
    }
    return Table::of(table);
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    if (settings.names_colours() && in.format.colours() == 1)
        throw Error(Fault::file,
                    "standardize: it has numbers for three colours, and the picture is grey")
            .with_hint("put rgb before it");
    if (!in.format.is_float())
        return graph.add({.call = graph.pixel_call("tone/to_real", in),
                          .inputs = {{"in", in}},
                          .constants = {{"table", table_for(in.format, settings)}},
                          .output = in.with_sample(Sample::f32)});
    std::vector<float> lines;
    for (int c = 0; c < 3; ++c)
        for (const float number : Line{settings.mean_of(c), 1 / settings.deviation_of(c)}.floats())
            lines.push_back(number);
    return graph
        .add_point_pass("tone/line", in, in.format.channels,
                        {{"lines", Table::of(lines)}, {"power", 1.0F}})
        .as_fractions();
}

Image standardize(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    const Image floats = reference::in_type(image, Sample::f32);
    return reference::map_colours(floats, [&](int x, int y, int c) {
        return (floats.value(x, y, c) - settings.mean_of(c)) / settings.deviation_of(c);
    });
}

} // namespace

Filter standardize_filter() {
    return {
        .name = "standardize",
        .summary = "Floats of (v - mean) / std, as a network takes them",
        .details = "White is 1. For 8 bits these are the very floats of torchvision's ToTensor and "
                   "Normalize.",
        .example = "mean=0.25:std=0.5",
        .takes = {Sample::u8, Sample::f32},
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::mean, Parameter::list("mean", -1e30, 1e30,
                                                                 "one for all colours, or R,G,B")},
                               {&Settings::deviation,
                                Parameter::list("std", 1e-30, 1e30, "the same")}},
                .prepare = prepare,
                .plan = plan,
                .reference = standardize,
                .links =
                    [](const Settings& settings) {
                        return Links{.picks_colours = settings.names_colours()};
                    },
            },
        .trials = {{"mean=0.45:std=0.22"}},
    };
}

} // namespace clfilter
