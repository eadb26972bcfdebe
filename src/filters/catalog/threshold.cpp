#include "base/error.hpp"
#include "filters/auto_threshold.hpp"
#include "filters/filter.hpp"
#include "filters/passes/ranges.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <cstring>

namespace clfilter {
namespace {

struct Settings {
    std::optional<Level> level; ///< Nothing to find one.
    std::optional<ThresholdMethod> method;

    [[nodiscard]] ThresholdMethod way() const { return method.value_or(ThresholdMethod::otsu); }
};

void prepare(Settings& settings) {
    if (settings.level && settings.method)
        throw Error(Fault::usage, "give either a level or a method");
}

/// The last of the bins of floats that is dark. Bin 0 is not counted.
int last_dark_float_bin(Histogram histogram, ThresholdMethod method) {
    histogram[0] = 0;
    if (method != ThresholdMethod::triangle)
        return last_dark_bin(histogram, method);
    const int width = static_cast<int>(histogram.size()) / triangle_bins;
    Histogram coarse(triangle_bins);
    for (std::size_t bin = 0; bin < histogram.size(); ++bin)
        coarse[bin / width] += histogram[bin];
    return last_dark_bin(coarse, method) * width + width / 2;
}

Curve step_at(double level, int white) {
    return [=](int value) { return value > level ? white : 0; };
}

/// Bin 0 is left to the floats that are not finite.
Plane add_float_threshold(Graph& graph, const Plane& grey, ThresholdMethod method) {
    const Array ranges = add_ranges(graph, grey, Colours::together);
    const Counts counts =
        add_counts(graph, add_bins(graph, grey, ranges, 1), {{0, 0, grey.width, grey.height, 0}});
    const auto find = [method, note = graph.surroundings().later_note(graph)](
                          const Summaries<Histogram>& histogram, const std::vector<Bytes>& inputs,
                          Bytes& output) {
        const int last_dark = last_dark_float_bin(histogram(0), method);
        const auto [low, per_value, first] = bin_line(range_at(inputs[0], 0), 1).floats();
        const Line line{per_value > 0 ? low + (last_dark + 0.5 - first) / per_value : 0};
        note(fmt::format("threshold finds the level {}raw", line.floats()[0]));
        std::memcpy(output.data(), line.floats().data(), output.size());
    };
    const Array line =
        add_conclusion(graph, counts.measure(), {Scalar::f32, 3}, find, {{"ranges", ranges}});
    return add_lines(graph, grey, line, Bend::step);
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const Plane grey = add_gray(graph, in);
    if (grey.format.is_float())
        return settings.level
                   ? add_line(graph, grey, {settings.level->stored(grey.format)}, Bend::step)
                   : add_float_threshold(graph, grey, settings.way());
    const int white = grey.format.maximum();
    if (settings.level)
        return add_curves(graph, grey, {step_at(settings.level->stored(grey.format), white)});
    const auto find = [white, method = settings.way(),
                       note = graph.surroundings().later_note(graph)](const Histogram& histogram) {
        const int level = last_dark_bin(histogram, method);
        note(fmt::format("threshold finds the level {}raw", level));
        return step_at(level, white);
    };
    return add_curves_from(graph, grey, grey, find);
}

double found_level(const Image& grey, ThresholdMethod method, const PixelRules& rules) {
    if (!grey.format().is_float())
        return reference::last_dark(reference::sorted_samples(grey, 0, rules.missing), method);
    const reference::Bins bins(grey, 1);
    std::vector<double> samples = reference::sorted_samples(bins.image, 0);
    std::erase(samples, 0);
    const double width = method == ThresholdMethod::triangle ? 65536.0 / triangle_bins : 1;
    for (double& sample : samples)
        sample = std::floor(sample / width);
    const double bin = reference::last_dark(samples, method) * width + std::floor(width / 2);
    return bins.per_value > 0 ? bins.low + (bin - 0.5) / bins.per_value : 0;
}

Image threshold(const Image& image, const Settings& settings, const PixelRules& rules) {
    const Image grey = reference::gray(image, rules.missing);
    const double exact = settings.level ? settings.level->stored(grey.format())
                                        : found_level(grey, settings.way(), rules);
    const double level = grey.format().is_float() ? static_cast<float>(exact) : exact;
    return reference::map_colours(grey, [&](int x, int y, int) {
        return grey.value(x, y, 0) > level ? grey.format().white() : 0;
    });
}

} // namespace

Filter threshold_filter() {
    Parameter level = Parameter::level("level", 0, 255, "otsu",
                                       "otsu finds the level that best parts dark from light");
    level.choices = {"otsu"};
    return {
        .name = "threshold",
        .summary = "White above a level, and black up to it",
        .details = "It works on grey, and the output has one colour channel. NaN becomes black.",
        .missing = MissingRule::by_pixel,
        .takes_statistics = true,
        .compares_levels = true,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::level, level},
                               {&Settings::method,
                                Parameter::choice(
                                    "method", {"otsu", "li", "triangle"},
                                    "in place of a level, as in scikit-image; li and triangle suit "
                                    "a few bright objects on a dark ground")}},
                .prepare = prepare,
                .plan = plan,
                .reference = threshold,
            },
        .float_error = 0,
        .trials = {{"otsu"}, {"127"}, {"0raw"}, {"23.7%"}, {"li"}, {"triangle"}},
    };
}

} // namespace clfilter
