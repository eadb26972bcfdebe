#include "filters/passes/tone.hpp"

#include "base/controls.hpp"
#include "base/sizes.hpp"
#include "filters/passes/missing.hpp"
#include "filters/passes/ranges.hpp"
#include "image/numbers.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

template <typename T>
std::vector<T> tabulate(std::span<const Curve> curves) {
    constexpr int white = std::numeric_limits<T>::max();
    std::vector<T> tables;
    tables.reserve(curves.size() * (white + 1));
    for (const Curve& curve : curves)
        for (int value = 0; value <= white; ++value)
            tables.push_back(
                static_cast<T>(std::nearbyint(std::clamp<double>(curve(value), 0, white))));
    return tables;
}

constexpr const char* lookup_kernel = "tone/table";

/// It still lacks "tables", which may be an input or a constant.
Pass lookup_pass(const Graph& graph, const Plane& in, int count) {
    return {.call = graph.run_call(lookup_kernel, in, in.format.channels, graph.light_rows()),
            .inputs = {{"in", in}},
            .constants = {{"count", count}},
            .output = in};
}

/// The tables of `pass`, if it is a look-up in tables that the host knows.
const Table* known_tables(const Pass& pass) {
    const auto* call = std::get_if<KernelCall>(&pass.call);
    const auto tables = std::ranges::find(pass.constants, "tables", &Constant::name);
    return call && call->name == lookup_kernel && tables != pass.constants.end()
               ? &std::get<Table>(tables->value)
               : nullptr;
}

/// Tables that do what `earlier` and then `later` do. Either has one table, or one for each colour.
template <typename T>
std::vector<T> composed(const Table& earlier, const std::vector<T>& later) {
    constexpr std::size_t size = std::numeric_limits<T>::max() + 1;
    std::vector<T> first(earlier.count);
    earlier.fill(reinterpret_cast<std::uint8_t*>(first.data()));
    std::vector<T> both(std::max(first.size(), later.size()));
    for (std::size_t at = 0; at < both.size(); ++at)
        both[at] = later[at % later.size() / size * size + first[at % first.size()]];
    return both;
}

/// Into how many bands of rows each region is cut, so that every core has one to count.
int bands_for(const Graph& graph, const std::vector<Region>& regions, PixelFormat format) {
    // Each band's bins are read back: 1 KB of them at 8 bits, but 256 KB at 16.
    const int wanted = format.sample == Sample::u8 ? graph.tuned(16, 256) : graph.tuned(8, 32);
    const Region& region = regions.front();
    const int height = region.bottom - region.top;
    const auto pixels = static_cast<std::int64_t>(region.right - region.left) * height;
    // No band has fewer pixels than bins, or more than a bin can count.
    const auto bands = std::min<std::int64_t>(divide_up(wanted, static_cast<int>(regions.size())),
                                              pixels / (format.maximum() + 1));
    return static_cast<int>(std::min<std::int64_t>(std::max(bands, 1 + (pixels >> 31)), height));
}

std::vector<Region> colour_regions(const Extent& extent) {
    std::vector<Region> regions(extent.format.colours(), {0, 0, extent.width, extent.height, 0});
    for (int c = 0; c < std::ssize(regions); ++c)
        regions[c].channel = c;
    return regions;
}

Plane add_on_bins(Graph& graph, const Plane& grey, const Plan& plan) {
    const Array ranges = add_ranges(graph, grey, Colours::together);
    Plane given = add_bins(graph, grey, ranges, grey.missing ? 1 : 0);
    if (grey.missing)
        given.missing = Missing{0, Scalar::u16};
    const Plane bins = plan(graph, given);
    const Array span = add_floats_from(graph, ranges, 2, [](const Range& range) {
        const auto low = static_cast<float>(range.low);
        const auto high = static_cast<float>(range.high);
        return low == high ? std::vector{low, low}
                           : std::vector{std::min(low, 0.0F), std::max(high, 1.0F)};
    });
    return graph.add({.call = graph.vector_call("tone/from_bins", grey, graph.light_rows()),
                      .inputs = {{"in", grey}, {"bins", bins}, {"span", span}},
                      .output = grey});
}

} // namespace

void doubt_bands(Graph& graph, const Plane& in, std::string_view filter) {
    if (in.format.channels == 1 && in.bands && in.bands->count == 2 && in.bands->are_named)
        graph.surroundings().warn(fmt::format(
            "its 3 bands are no colours, so {} leaves them as they are; in {}, colours are s",
            filter, Control::axes));
}

Plane add_gray(Graph& graph, const Plane& in, bool keep_alpha) {
    const int channels = keep_alpha && in.format.has_alpha() ? 2 : 1;
    if (in.format.channels == channels)
        return in;
    Plane grey = graph.add_point_pass("tone/gray", in, channels);
    if (in.missing && !in.format.is_float())
        return add_restored(graph, grey, add_marked(graph, in), *in.missing);
    grey.missing = in.missing;
    return grey;
}

Plane add_colour_matrix(Graph& graph, const Plane& in, const std::array<double, 12>& matrix) {
    std::vector<float> rows(matrix.size());
    for (std::size_t i = 0; i < matrix.size(); ++i)
        rows[i] = static_cast<float>(matrix[i] * (i % 4 == 3 ? in.format.unit() : 1));
    return graph.add_point_pass("tone/color_matrix", in, in.format.has_alpha() ? 4 : 3,
                                {{"matrix", Table::of(rows)}});
}

Plane add_on_luma(Graph& graph, const Plane& in, const Plan& plan) {
    const Plane grey = add_gray(graph, in, false);
    Plane luma = in.format.is_float() ? add_on_bins(graph, grey, plan) : plan(graph, grey);
    if (in.format.channels == 1)
        return luma;
    return graph.add(
        {.call = graph.run_call("tone/set_luma", in, in.format.channels, graph.light_rows()),
         .inputs = {{"in", in}, {"grey", luma}},
         .output = in});
}

Plane add_curves(Graph& graph, const Plane& in, const std::vector<Curve>& curves) {
    // A run of look-ups is one. The earlier pass then never runs, unless another reads it.
    const Pass& maker = graph.nodes()[in.node];
    const Table* earlier = known_tables(maker);
    const Table tables = with_integer_type(in.format.sample, [&]<typename T>(T) {
        return Table::of(earlier ? composed(*earlier, tabulate<T>(curves)) : tabulate<T>(curves));
    });
    Pass pass = lookup_pass(graph, in, static_cast<int>(tables.count / (in.format.maximum() + 1)));
    pass.constants.push_back({"tables", tables});
    if (earlier)
        pass.inputs[0].node = maker.inputs[0].node;
    return graph.add(pass);
}

Plane add_level_curve(Graph& graph, const Plane& in, const std::function<double(double)>& curve) {
    const double unit = in.format.level();
    return add_curves(graph, in, {[&](int value) { return unit * curve(value / unit); }});
}

Histogram Counts::histogram(const Bytes& bytes, std::size_t region) const {
    Histogram sum(bins);
    const auto* part = reinterpret_cast<const std::uint32_t*>(bytes.data()) + region * bands * bins;
    for (int band = 0; band < bands; ++band, part += bins)
        std::transform(sum.begin(), sum.end(), part, sum.begin(), std::plus());
    if (missing)
        sum.at(static_cast<std::size_t>(missing->value)) = 0;
    return sum;
}

Measure<Histogram> Counts::measure() const {
    return {array, array.count / bins / bands, bins * sizeof(std::int64_t),
            std::bind_front(&Counts::histogram, *this), add_up<Histogram>};
}

Counts add_counts(Graph& graph, const Plane& counted, const std::vector<Region>& regions) {
    const PixelFormat format = counted.format;
    const int bands = bands_for(graph, regions, format);
    std::vector<std::array<int, 5>> parts;
    for (const Region& region : regions) {
        const std::int64_t height = region.bottom - region.top;
        for (int band = 0; band < bands; ++band)
            parts.push_back(
                {region.left, region.top + static_cast<int>(height * band / bands), region.right,
                 region.top + static_cast<int>(height * (band + 1) / bands), region.channel});
    }
    KernelCall count = graph.pixel_call("tone/histogram", counted);
    count.tile.group = graph.tuned(std::array{1, 1}, std::array{256, 1});
    count.give_each_group(count.columns);
    count.array_rows = static_cast<int>(parts.size());
    const std::size_t bins = format.maximum() + 1;
    const Array counts = graph.add_array({.call = count,
                                          .inputs = {{"in", counted, Reach::whole(counted.height)}},
                                          .constants = {{"regions", Table::of(parts)}},
                                          .output = ArrayExtent{Scalar::u32, parts.size() * bins}});
    return {counts, bands, bins, counted.missing};
}

Counts add_colour_counts(Graph& graph, const Plane& counted) {
    return add_counts(graph, counted, colour_regions(counted));
}

Array add_tables_from(Graph& graph, const Plane& counted, const std::vector<Region>& regions,
                      CurveOfHistogram curve) {
    const PixelFormat format = counted.format;
    const Counts counts = add_counts(graph, counted, regions);
    const auto fill = [format, bins = counts.bins, curve = std::move(curve)](
                          const Summaries<Histogram>& histogram, const auto&, Bytes& output) {
        with_integer_type(format.sample, [&]<typename T>(T) {
            const std::size_t size = bins * sizeof(T);
            for (std::size_t at = 0; at < output.size(); at += size)
                std::memcpy(&output[at],
                            tabulate<T>(std::array{curve(histogram(at / size))}).data(), size);
        });
    };
    return add_conclusion(graph, counts.measure(),
                          {scalar_for(format.sample), regions.size() * counts.bins}, fill);
}

Plane add_curves_from(Graph& graph, const Plane& in, const Plane& counted, CurveOfHistogram curve) {
    Pass pass = lookup_pass(graph, in, counted.format.colours());
    pass.inputs.emplace_back(
        "tables", add_tables_from(graph, counted, colour_regions(counted), std::move(curve)));
    return graph.add(pass);
}

} // namespace clfilter
