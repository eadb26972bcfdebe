#include "filters/filter.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clfilter {
namespace {

struct Settings {
    double clip;
    int tiles;
};

/// As in OpenCV, if either side does not divide, both grow, even one that does.
std::pair<int, int> tile_size(const Extent& extent, int tiles) {
    const int extra = extent.width % tiles != 0 || extent.height % tiles != 0 ? 1 : 0;
    return {extent.width / tiles + extra, extent.height / tiles + extra};
}

Curve limited_curve(Histogram histogram, double clip) {
    const std::int64_t area = std::reduce(histogram.begin(), histogram.end());
    if (area == 0) // All of the tile is missing.
        return [](int value) { return value; };
    const std::int64_t bins = std::ssize(histogram);
    const std::int64_t limit =
        clip > 0
            ? std::max<std::int64_t>(static_cast<std::int64_t>(clip * static_cast<double>(area) /
                                                               static_cast<double>(bins)),
                                     1)
            : area;
    std::int64_t excess = 0;
    for (std::int64_t& count : histogram) {
        excess += std::max<std::int64_t>(count - limit, 0);
        count = std::min(count, limit);
    }
    const std::int64_t leftover = excess % bins;
    for (std::int64_t k = 0; k < leftover; ++k)
        ++histogram[k * (bins / leftover)];
    std::partial_sum(histogram.begin(), histogram.end(), histogram.begin());
    const float scale = static_cast<float>(bins - 1) / static_cast<float>(area);
    return [up_to = std::move(histogram), share = excess / bins, scale](int value) {
        return static_cast<float>(up_to[value] + share * (value + 1)) * scale;
    };
}

Plane plan_grey(Graph& graph, const Plane& grey, double clip, int tiles) {
    const auto [width, height] = tile_size(grey, tiles);
    std::vector<Region> regions;
    for (int y = 0; y < tiles; ++y)
        for (int x = 0; x < tiles; ++x)
            regions.push_back({x * width, y * height, (x + 1) * width, (y + 1) * height, 0});
    const Array tables = add_tables_from(graph, grey, regions, [clip](const Histogram& histogram) {
        return limited_curve(histogram, clip);
    });
    const bool by_rows = graph.shape() == Shape::cpu && grey.format.sample == Sample::u8;
    KernelCall call =
        graph.vector_call(by_rows ? "tone/clahe_cpu" : "tone/clahe", grey, graph.light_rows());
    if (by_rows)
        call.give_each_group(call.columns);
    return graph.add({.call = call,
                      .inputs = {{"in", grey}, {"tables", tables}},
                      .constants = {{"tiles", tiles},
                                    {"per_column", 1.0F / static_cast<float>(width)},
                                    {"per_row", 1.0F / static_cast<float>(height)}},
                      .output = grey});
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    return add_on_luma(graph, in, [&](Graph&, const Plane& grey) {
        return plan_grey(graph, grey, settings.clip, settings.tiles);
    });
}

std::vector<int> tile_table(const Image& grey, int left, int top, int width, int height,
                            double clip, const std::optional<Missing>& missing) {
    const int bins = grey.format().maximum() + 1;
    std::vector<int> samples;
    for (int y = top; y < top + height; ++y)
        for (int x = left; x < left + width; ++x)
            if (const double value = reference::sample(grey, x, y, 0, Border::mirror);
                !missing || !missing->marks(value))
                samples.push_back(static_cast<int>(value));
    const auto area = static_cast<double>(samples.size());
    const double limit = clip > 0 ? std::max(std::floor(clip * area / bins), 1.0) : area;
    std::vector<std::int64_t> counts(bins);
    std::int64_t clipped = 0;
    for (const int value : samples)
        ++(static_cast<double>(counts[value]) < limit ? counts[value] : clipped);
    std::int64_t spare = clipped % bins;
    const std::int64_t step = spare > 0 ? bins / spare : 1;
    std::vector<int> table(bins);
    std::int64_t sum = 0;
    for (int value = 0; value < bins; ++value) {
        sum += counts[value] + clipped / bins;
        if (spare > 0 && value % step == 0) {
            ++sum;
            --spare;
        }
        table[value] =
            samples.empty()
                ? value
                : reference::quantize(static_cast<float>(sum) *
                                          (static_cast<float>(bins - 1) / static_cast<float>(area)),
                                      grey.format());
    }
    return table;
}

Image clahe_of_grey(const Image& grey, double clip, int tiles,
                    const std::optional<Missing>& missing) {
    const int width = tile_size(grey.extent(), tiles).first;
    const int height = tile_size(grey.extent(), tiles).second;
    std::vector<std::vector<int>> tables(static_cast<std::size_t>(tiles) * tiles);
    for (int tile = 0; tile < tiles * tiles; ++tile)
        tables[tile] = tile_table(grey, tile % tiles * width, tile / tiles * height, width, height,
                                  clip, missing);
    return reference::map_colours(grey, [&](int x, int y, int) {
        const double across = static_cast<double>(x) / width - 0.5;
        const double down = static_cast<double>(y) / height - 0.5;
        double sum = 0;
        for (const double row : {std::floor(down), std::floor(down) + 1}) {
            for (const double column : {std::floor(across), std::floor(across) + 1}) {
                const int tile = std::clamp(static_cast<int>(row), 0, tiles - 1) * tiles +
                                 std::clamp(static_cast<int>(column), 0, tiles - 1);
                sum += (1 - std::abs(down - row)) * (1 - std::abs(across - column)) *
                       tables[tile][grey.at(x, y, 0)];
            }
        }
        return sum;
    });
}

Image clahe(const Image& image, const Settings& settings, const PixelRules& rules) {
    return reference::on_luma(image, rules.missing, [&](const Image& grey, const auto& missing) {
        return clahe_of_grey(grey, settings.clip, settings.tiles, missing);
    });
}

} // namespace

Filter clahe_filter() {
    return {
        .name = "clahe",
        .summary = "Equalize each part of the image, with a limit on the contrast",
        .details = "As OpenCV's CLAHE. In colour it changes the luma, by adding the same amount to "
                   "red, green and blue.",
        .example = "4",
        .missing = MissingRule::by_pixel,
        .takes_statistics = true,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::clip,
                      Parameter::real(
                          "clip", 0, 1000, "2",
                          "the limit on a bin, as a multiple of the mean bin; 0 for no limit")},
                     {&Settings::tiles, Parameter::integer("tiles", 1, 64, "8",
                                                           "the number of tiles along each side")}},
                .plan = plan,
                .reference = clahe,
            },
        .tolerance = 1,
        .float_error = 5e-5, // One of its bins, over a range on both sides of 0.
        .trials = {{""}, {"40:2"}, {"0:3"}, {"3:1"}, {"1.5:2"}, {"8:3"}},
    };
}

} // namespace clfilter
