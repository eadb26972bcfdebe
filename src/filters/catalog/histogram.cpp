#include "filters/filter.hpp"
#include "filters/passes/ranges.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clfilter {
namespace {

struct Settings {
    double cutoff;
};

Histogram cumulative(Histogram histogram) {
    std::partial_sum(histogram.begin(), histogram.end(), histogram.begin());
    return histogram;
}

Curve stretching_curve(const Histogram& histogram, double cutoff) {
    const Histogram up_to = cumulative(histogram);
    const auto cut = static_cast<std::int64_t>(static_cast<double>(up_to.back()) * cutoff / 100);
    const auto low =
        static_cast<double>(std::upper_bound(up_to.begin(), up_to.end(), cut) - up_to.begin());
    const auto high = static_cast<double>(
        std::lower_bound(up_to.begin(), up_to.end(), up_to.back() - cut) - up_to.begin());
    const auto white = static_cast<double>(histogram.size() - 1);
    return [=](int value) { return high > low ? (value - low) * white / (high - low) : value; };
}

Plane plan_autocontrast(Graph& graph, const Plane& in, const Settings& settings) {
    if (in.format.is_float()) {
        const Ranks ranks = [cutoff = settings.cutoff](double count) {
            const double cut = std::floor(count * cutoff / 100);
            return std::array{cut, count - 1 - cut};
        };
        const Array ranges =
            add_ranges(graph, in, Colours::apart, settings.cutoff > 0 ? ranks : Ranks());
        const Array lines = add_lines_from(graph, ranges, [](const Range& range) {
            return range.high > range.low ? Line::between(range.low, range.high) : Line();
        });
        return add_lines(graph, in, lines).as_shades();
    }
    return add_curves_from(graph, in, in, [cutoff = settings.cutoff](const Histogram& histogram) {
        return stretching_curve(histogram, cutoff);
    });
}

Image autocontrast(const Image& image, const Settings& settings, const PixelRules& rules) {
    std::vector<std::pair<double, double>> ranges;
    for (int c = 0; c < image.format().colours(); ++c) {
        std::vector<double> samples = reference::sorted_samples(image, c, rules.missing);
        samples.resize(std::max<std::size_t>(samples.size(), 1));
        const auto cut =
            static_cast<std::size_t>(static_cast<double>(samples.size()) * settings.cutoff / 100);
        ranges.emplace_back(samples[cut], samples[samples.size() - 1 - cut]);
    }
    return reference::map_colours(image, [&](int x, int y, int c) {
        const auto [low, high] = ranges[c];
        const double value = image.value(x, y, c);
        return high <= low ? value : image.format().white() * (value - low) / (high - low);
    });
}

Curve equalizing_curve(const Histogram& histogram) {
    const Histogram up_to = cumulative(histogram);
    const std::int64_t darkest = *std::upper_bound(up_to.begin(), up_to.end() - 1, 0);
    if (darkest == up_to.back())
        return [](int value) { return value; };
    // In float, as OpenCV has it: that decides the ties.
    const float scale =
        static_cast<float>(histogram.size() - 1) / static_cast<float>(up_to.back() - darkest);
    return [=](int value) { return static_cast<float>(up_to[value] - darkest) * scale; };
}

Plane plan_equalize(Graph& graph, const Plane& in, NoSettings /*none*/) {
    return add_on_luma(graph, in, [&](Graph&, const Plane& grey) {
        return add_curves_from(graph, grey, grey, equalizing_curve);
    });
}

Image equalize(const Image& grey, const std::optional<Missing>& missing) {
    const std::vector<double> samples = reference::sorted_samples(grey, 0, missing);
    if (samples.empty())
        return grey;
    const auto brighter = std::upper_bound(samples.begin(), samples.end(), samples.front());
    if (brighter == samples.end())
        return grey;
    const float step =
        static_cast<float>(grey.format().maximum()) / static_cast<float>(samples.end() - brighter);
    return reference::map_colours(grey, [&](int x, int y, int) {
        return step *
               static_cast<float>(
                   std::upper_bound(samples.begin(), samples.end(), grey.at(x, y, 0)) - brighter);
    });
}

} // namespace

Filter autocontrast_filter() {
    return {
        .name = "autocontrast",
        .summary = "Stretch each colour's range to black and white",
        .details = "As Pillow's ImageOps.autocontrast.",
        .example = "5",
        .missing = MissingRule::by_sample,
        .takes_statistics = true,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::cutoff,
                                Parameter::real("cutoff", 0, 49.9, "0",
                                                "the percentage of pixels to ignore at each end")}},
                .plan = plan_autocontrast,
                .reference = autocontrast,
            },
        .trials = {{""}, {"2.5"}, {"40"}},
    };
}

Filter equalize_filter() {
    return {
        .name = "equalize",
        .summary = "Spread the levels evenly",
        .details = "As OpenCV's equalizeHist. In colour it changes the luma, by adding the same "
                   "amount to red, green and blue.",
        .missing = MissingRule::by_pixel,
        .takes_statistics = true,
        .definition =
            Definition<>{
                .plan = plan_equalize,
                .reference =
                    [](const Image& image, NoSettings, const PixelRules& rules) {
                        return reference::on_luma(image, rules.missing, equalize);
                    },
            },
    };
}

} // namespace clfilter
