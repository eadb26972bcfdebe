#include "filters/filter.hpp"
#include "filters/passes/ranges.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <cstring>
#include <numeric>

namespace clfilter {
namespace {

struct Settings {
    std::optional<Level> level; ///< Nothing for Otsu's.
};

Curve step_at(double level, int white) {
    return [=](int value) { return value > level ? white : 0; };
}

/// The lowest value that maximizes the variance between the values up to it and those above.
int otsu_value(const Histogram& histogram) {
    long double count = 0;
    long double sum = 0;
    for (int value = 0; value < std::ssize(histogram); ++value) {
        count += histogram[value];
        sum += histogram[value] * value;
    }
    int best = 0;
    long double best_variance = 0;
    long double count_below = 0;
    long double sum_below = 0;
    for (int value = 0; (count_below += histogram[value]) < count; ++value) {
        sum_below += histogram[value] * value;
        const long double gap = sum * count_below - sum_below * count;
        const long double variance =
            count_below > 0 ? gap * gap / (count_below * (count - count_below)) : 0;
        if (variance > best_variance) {
            best = value;
            best_variance = variance;
        }
    }
    return best;
}

/// Bin 0 is left to the floats that are not finite.
Plane add_float_otsu(Graph& graph, const Plane& grey) {
    const Array ranges = add_ranges(graph, grey, Colours::together);
    const Counts counts =
        add_counts(graph, add_bins(graph, grey, ranges, 1), {{0, 0, grey.width, grey.height, 0}});
    const HostCall find{[counts](const std::vector<Bytes>& inputs, Bytes& output) {
        Histogram histogram = counts.histogram(inputs[1], 0);
        histogram[0] = 0;
        const auto [low, per_value, first] = bin_line(range_at(inputs[0], 0), 1).floats();
        const Line line{per_value > 0 ? low + (otsu_value(histogram) + 0.5 - first) / per_value
                                      : 0};
        std::memcpy(output.data(), line.floats().data(), output.size());
    }};
    const Array line = graph.add_array({.call = find,
                                        .inputs = {{"ranges", ranges}, {"counts", counts.array}},
                                        .output = ArrayExtent{Scalar::f32, 3}});
    return add_lines(graph, grey, line, Bend::step);
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const Plane grey = add_gray(graph, in);
    if (grey.format.is_float())
        return settings.level
                   ? add_line(graph, grey, {settings.level->stored(grey.format)}, Bend::step)
                   : add_float_otsu(graph, grey);
    const int white = grey.format.maximum();
    if (settings.level)
        return add_curves(graph, grey, {step_at(settings.level->stored(grey.format), white)});
    return add_curves_from(graph, grey, grey, [white](const Histogram& histogram) {
        return step_at(otsu_value(histogram), white);
    });
}

double otsu_of_sorted(const std::vector<double>& samples) {
    double above = std::reduce(samples.begin(), samples.end());
    double level = 0;
    double best = 0;
    double below = 0;
    for (std::size_t split = 1; split < samples.size(); ++split) {
        below += samples[split - 1];
        above -= samples[split - 1];
        const auto dark = static_cast<double>(split);
        const auto light = static_cast<double>(samples.size() - split);
        const double variance =
            dark * light * (above / light - below / dark) * (above / light - below / dark);
        // The margin keeps rounding from deciding between two splits that are equally good.
        if (samples[split] > samples[split - 1] && variance > best * (1 + 1e-13)) {
            best = variance;
            level = samples[split - 1];
        }
    }
    return level;
}

double otsu_level(const Image& grey, const PixelRules& rules) {
    if (!grey.format().is_float())
        return otsu_of_sorted(reference::sorted_samples(grey, 0, rules.missing));
    const reference::Bins bins(grey, 1);
    std::vector<double> samples = reference::sorted_samples(bins.image, 0);
    std::erase(samples, 0);
    return bins.per_value > 0 ? bins.low + (otsu_of_sorted(samples) - 0.5) / bins.per_value : 0;
}

Image threshold(const Image& image, const Settings& settings, const PixelRules& rules) {
    const Image grey = reference::gray(image, rules.missing);
    const double exact =
        settings.level ? settings.level->stored(grey.format()) : otsu_level(grey, rules);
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
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::level, level}},
                .plan = plan,
                .reference = threshold,
            },
        .float_error = 0,
        .trials = {{"otsu"}, {"127"}, {"0raw"}, {"23.7%"}},
    };
}

} // namespace clfilter
