#include "base/error.hpp"
#include "filters/colour_maps.hpp"
#include "filters/filter.hpp"
#include "filters/passes/ranges.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

enum class Map { automatic, viridis, inferno, coolwarm };

struct Settings {
    double low = 0; ///< A percentile.
    double high = 100;
    std::optional<Level> min;
    std::optional<Level> max;
    Map map;
};

void prepare(Settings& settings) {
    if (settings.low >= settings.high)
        throw Error(Fault::usage, "low must be below high");
    if ((settings.min && settings.low > 0) || (settings.max && settings.high < 100))
        throw Error(Fault::usage, "give each end in one way: as a percentile, or as min or max");
    if (settings.min && settings.max && settings.min->is_raw == settings.max->is_raw &&
        settings.min->number >= settings.max->number)
        throw Error(Fault::usage, "min must be below max");
}

/// `found`, with the ends that the user has given in their place.
Range wanted_range(const Range& found, const Settings& settings, PixelFormat format) {
    const double low = settings.min ? settings.min->stored(format) : found.low;
    const double high = settings.max ? settings.max->stored(format) : found.high;
    return {low, std::max(low, high)};
}

Array add_found_ranges(Graph& graph, const Plane& in, const Settings& settings) {
    const Ranks ranks = [=](double count) {
        return std::array{settings.low / 100 * (count - 1), settings.high / 100 * (count - 1)};
    };
    return add_ranges(graph, in, Colours::together,
                      settings.low > 0 || settings.high < 100 ? ranks : Ranks());
}

Plane plan_normalize(Graph& graph, const Plane& in, const Settings& settings) {
    const auto line = [settings, format = in.format,
                       note = graph.surroundings().later_note(graph)](const Range& found) {
        const Range range = wanted_range(found, settings, format);
        note(fmt::format("normalize stretches {:.7g}raw to {:.7g}raw", range.low, range.high));
        return Line::between(range.low, range.high);
    };
    const Plane floats = graph.add_conversion(in, Sample::f32, true);
    const Plane result =
        settings.min && settings.max
            ? add_line(graph, floats, line({}), Bend::clipped)
            : add_lines(graph, floats,
                        add_lines_from(graph, add_found_ranges(graph, in, settings), line),
                        Bend::clipped);
    return graph.add_conversion(result.as_shades(), in.format.sample);
}

/// A range, and the colours that it is shown in.
struct View {
    Range range;
    const ColourMap* colours = &viridis;

    View(const Range& found, const Settings& settings, PixelFormat format)
        : range(wanted_range(found, settings, format)) {
        if (settings.map == Map::inferno)
            colours = &inferno;
        if (settings.map == Map::coolwarm ||
            (settings.map == Map::automatic && range.low < 0 && range.high > 0))
            colours = &coolwarm;
        if (colours == &coolwarm && !settings.min && !settings.max) {
            const double size = std::max(-range.low, range.high);
            range = size > 0 ? Range{-size, size} : Range{-1, 1};
        }
    }

    [[nodiscard]] int level(std::size_t point, int channel) const {
        return colours->at(point) >> (16 - 8 * channel) & 0xFF;
    }
};

Plane plan_colormap(Graph& graph, const Plane& in, const Settings& settings) {
    constexpr int points = std::tuple_size_v<ColourMap>;
    const auto line = [settings, format = in.format,
                       note = graph.surroundings().later_note(graph)](const Range& found) {
        const Range range = View(found, settings, format).range;
        note(fmt::format("colormap shows {:.7g}raw to {:.7g}raw", range.low, range.high));
        return Line::between(range.low, range.high);
    };
    const auto curves = [settings, format = in.format](const Range& found) {
        const View view(found, settings, format);
        std::vector<float> values(std::size_t{3} * points);
        for (int i = 0; i < 3 * points; ++i)
            values[i] = static_cast<float>(view.level(i / 3, i % 3)) / 255;
        return values;
    };
    const std::vector<float> axes{points - 1, points - 1, points - 1, 0, 0, 0};
    const Plane grey = add_gray(graph, in);
    const Plane floats = graph.add_conversion(grey, Sample::f32, true);
    Plane coloured;
    if (settings.min && settings.max) {
        coloured = add_interpolation(graph, add_line(graph, floats, line({})), 3,
                                     Table::of(curves({})), points, axes);
    } else {
        const Array ranges = add_found_ranges(graph, grey, settings);
        const Plane parts = add_lines(graph, floats, add_lines_from(graph, ranges, line));
        coloured = add_interpolation(
            graph, parts, 3, add_floats_from(graph, ranges, std::size_t{3} * points, curves),
            points, axes);
    }
    return graph.add_conversion(coloured, Sample::u8);
}

Range percentiles(const Image& image, const Settings& settings, const PixelRules& rules) {
    std::vector<double> samples;
    for (int c = 0; c < image.format().colours(); ++c)
        std::ranges::copy(reference::sorted_samples(image, c, rules.missing),
                          std::back_inserter(samples));
    std::sort(samples.begin(), samples.end());
    const auto at = [&](double percent) {
        const double place = static_cast<double>(samples.size() - 1) * percent / 100;
        const auto below = static_cast<std::size_t>(place);
        const double next = samples[std::min(below + 1, samples.size() - 1)];
        return samples[below] + (next - samples[below]) * (place - std::floor(place));
    };
    return samples.empty() ? Range() : Range{at(settings.low), at(settings.high)};
}

double part_of(const Range& range, double value) {
    const double part =
        range.high > range.low ? (value - range.low) / (range.high - range.low) : value * 0;
    return part < 0 ? 0 : part > 1 ? 1 : part;
}

Image normalize(const Image& image, const Settings& settings, const PixelRules& rules) {
    const Range range = wanted_range(percentiles(image, settings, rules), settings, image.format());
    return reference::map_colours(image, [&](int x, int y, int c) {
        return part_of(range, image.value(x, y, c)) * image.format().white();
    });
}

Image colormap(const Image& image, const Settings& settings, const PixelRules& rules) {
    const Image grey = reference::gray(image, rules.missing);
    const View view(percentiles(grey, settings, rules), settings, image.format());
    return reference::map_colours(
        reference::in_type(grey, Sample::u8), 3, [&](int x, int y, int c) {
            const double place = part_of(view.range, grey.value(x, y, 0)) * 51;
            if (std::isnan(place))
                return 0.0;
            const double below = view.level(static_cast<int>(place), c);
            return below + (view.level(static_cast<int>(std::ceil(place)), c) - below) *
                               (place - std::floor(place));
        });
}

std::vector<Setting<Settings>> range_parameters(std::vector<Setting<Settings>> first = {}) {
    first.insert(
        first.end(),
        {{&Settings::low,
          Parameter::real("low", 0, 100, "0", "the percentile at which the range begins")},
         {&Settings::high, Parameter::real("high", 0, 100, "100", "the one at which it ends")},
         {&Settings::min,
          Parameter::level("min", -1e6, 1e6, "", "in place of low: the level at which it begins")},
         {&Settings::max,
          Parameter::level("max", -1e6, 1e6, "", "in place of high; with both, rows stream")}});
    return first;
}

} // namespace

Filter normalize_filter() {
    return {
        .name = "normalize",
        .summary = "Stretch the range of the values to black and white",
        .details =
            "All colours share one range, and what lies outside it is clipped. Percentiles are "
            "NumPy's, of the finite samples. A flat picture becomes black.",
        .example = "5:95",
        .missing = MissingRule::by_sample,
        .takes_statistics = true,
        .definition =
            Definition<Settings>{
                .parameters = range_parameters(),
                .prepare = prepare,
                .plan = plan_normalize,
                .reference = normalize,
            },
        .tolerance = 1,
        .rescales = true,
        .trials = {{""}, {"2.5:90"}, {"min=-20:max=80%"}},
    };
}

Filter colormap_filter() {
    return {
        .name = "colormap",
        .summary = "Show the values as colours, for looking at signed or float data",
        .details =
            "It works on grey, finds the range as normalize does, and gives 8-bit RGB. coolwarm "
            "puts 0 in the middle unless min or max is given. NaN becomes black.",
        .missing = MissingRule::by_pixel,
        .takes_statistics = true,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters = range_parameters(
                    {{&Settings::map,
                      Parameter::choice(
                          "map", {"auto", "viridis", "inferno", "coolwarm"},
                          "auto is coolwarm for a range on both sides of 0, and else viridis")}}),
                .prepare = prepare,
                .plan = plan_colormap,
                .reference = colormap,
            },
        .tolerance = 1,
        .trials = {{""}, {"inferno:1:99"}, {"coolwarm:min=-100:max=200"}},
    };
}

} // namespace clfilter
