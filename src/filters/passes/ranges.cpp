#include "filters/passes/ranges.hpp"

#include "filters/passes/missing.hpp"
#include "filters/passes/tone.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

namespace clfilter {
namespace {

using Ranges = std::array<Range, 3>;
constexpr ArrayExtent ranges_extent{Scalar::u8, sizeof(Ranges)};

template <typename T>
T value_in(const Bytes& bytes) {
    T value;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
}

template <typename T>
void store(Bytes& bytes, const T& value) {
    std::memcpy(bytes.data(), &value, sizeof value);
}

/// Of some finite samples.
struct Spread {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    double sum = 0;
    double count = 0;

    static void merge(Spread& all, const Spread& more) {
        all = {std::min(all.low, more.low), std::max(all.high, more.high), all.sum + more.sum,
               all.count + more.count};
    }
};

Array add_whole_ranges(Graph& graph, const Plane& in, Colours pooling) {
    using Row = std::array<float, 4>;
    const std::size_t colours = in.format.colours();
    KernelCall call = graph.run_call("tone/summarize", in, in.format.channels, 1);
    call.columns = 1;
    call.tile = graph.tuned(Tile{}, Tile{.group = {1, 32}});
    call.array_rows = in.height;
    const Array rows =
        graph.add_array({.call = call,
                         .inputs = {{"in", in, Reach::whole(in.height)}},
                         .output = ArrayExtent{Scalar::f32, 4 * colours * in.height}});
    const auto of_colour = [=](const Bytes& bytes, std::size_t colour) {
        const std::span all(reinterpret_cast<const Row*>(bytes.data()), rows.count / 4);
        Spread spread;
        for (std::size_t i = 0; i < all.size(); ++i)
            if (pooling == Colours::together || i % colours == colour % colours)
                Spread::merge(spread, {all[i][0], all[i][1], all[i][2], all[i][3]});
        return spread;
    };
    const auto gather = [](const Summaries<Spread>& spread, const auto&, Bytes& output) {
        Ranges ranges;
        for (std::size_t c = 0; c < ranges.size(); ++c)
            if (const auto [low, high, sum, count] = spread(c); count > 0)
                ranges[c] = {low, high, sum / count};
        store(output, ranges);
    };
    return add_conclusion(
        graph,
        Measure<Spread>{.array = rows, .parts = 3, .summary = of_colour, .merge = Spread::merge},
        ranges_extent, gather);
}

/// Integers have few values, so one histogram tells any rank.
Array add_counted_ranges(Graph& graph, const Plane& in, Colours pooling, const Ranks& ranks) {
    const auto find = [=, colours = in.format.colours()](const Summaries<Histogram>& histogram,
                                                         const auto&, Bytes& output) {
        Ranges ranges;
        for (int c = 0; c < 3; ++c) {
            if (c >= colours || (c > 0 && pooling == Colours::together)) {
                ranges[c] = ranges[0];
                continue;
            }
            Histogram up_to = histogram(c);
            for (int other = 1; pooling == Colours::together && other < colours; ++other)
                add_up(up_to, histogram(other));
            std::partial_sum(up_to.begin(), up_to.end(), up_to.begin());
            const auto value = [&](double rank) {
                return static_cast<double>(
                    std::ranges::upper_bound(up_to, static_cast<std::int64_t>(rank)) -
                    up_to.begin());
            };
            const auto at = [&](double rank) {
                return std::lerp(value(rank), value(std::ceil(rank)), rank - std::floor(rank));
            };
            if (const auto count = static_cast<double>(up_to.back()); count > 0)
                ranges[c] = {at(ranks(count)[0]), at(ranks(count)[1])};
        }
        store(output, ranges);
    };
    return add_conclusion(graph, add_colour_counts(graph, in).measure(), ranges_extent, find);
}

/// The samples on either side of the low rank, and of the high one.
constexpr int targets = 4;
constexpr int digits = 256;

/// How far the search for each colour's targets has come. kernels/tone/count_digits.cl reads the
/// first member.
struct Search {
    std::array<std::array<std::uint32_t, targets>, 3> prefixes;
    std::array<std::array<double, targets>, 3> ranks; ///< Among the samples that have the prefix.
    std::array<std::array<double, 2>, 3> fractions;
    std::array<double, 3> counts;

    void begin(int colour, double count, const Ranks& wanted) {
        counts[colour] = count;
        const std::array<double, 2> places = wanted(std::max(count, 1.0));
        for (int t = 0; t < targets; ++t)
            ranks[colour][t] = t % 2 == 0 ? std::floor(places[t / 2]) : std::ceil(places[t / 2]);
        fractions[colour] = {places[0] - ranks[colour][0], places[1] - ranks[colour][2]};
    }

    void take_digit(int colour, int target, const std::array<double, digits>& histogram,
                    int shift) {
        std::uint32_t digit = 0;
        for (double& rank = ranks[colour][target]; digit + 1 < digits && rank >= histogram[digit];
             ++digit)
            rank -= histogram[digit];
        prefixes[colour][target] |= digit << shift;
    }

    [[nodiscard]] Range range(int colour) const {
        const auto value = [&](int target) -> double {
            const std::uint32_t key = prefixes[colour][target];
            return std::bit_cast<float>(key >> 31 != 0 ? key ^ 1U << 31 : ~key);
        };
        if (counts[colour] == 0)
            return {};
        return {std::lerp(value(0), value(1), fractions[colour][0]),
                std::lerp(value(2), value(3), fractions[colour][1])};
    }
};

/// Finds one more byte of each target's key.
Array add_round(Graph& graph, const Plane& in, const Array& search, int shift, Colours pooling,
                const Ranks& ranks) {
    const int colours = in.format.colours();
    const int bands = std::min(in.height, graph.tuned(16, 256));
    KernelCall call = graph.pixel_call("tone/count_digits", in);
    call.tile.group = graph.tuned(std::array{1, 1}, std::array{256, 1});
    call.give_each_group(call.columns);
    call.array_rows = colours * bands;
    call.effort = 10;
    call.define("TARGETS", targets);
    const Array counts = graph.add_array(
        {.call = call,
         .inputs = {{"in", in, Reach::whole(in.height)}, {"prefixes", search}},
         .constants = {{"shift", shift}, {"bands", bands}},
         .output = ArrayExtent{Scalar::u32, std::size_t{targets} * digits * colours * bands}});
    using Digits = std::array<double, digits>;
    const auto of_target = [=](const Bytes& bytes, std::size_t index) {
        const auto* bins = reinterpret_cast<const std::uint32_t*>(bytes.data());
        const auto colour = static_cast<int>(index / targets);
        Digits histogram{};
        for (int part = 0; part < colours * bands; ++part)
            if (pooling == Colours::together || part / bands == colour)
                std::transform(histogram.begin(), histogram.end(),
                               bins + (std::size_t{targets} * part + index % targets) * digits,
                               histogram.begin(), std::plus());
        return histogram;
    };
    const auto choose = [=](const Summaries<Digits>& digits_of, const std::vector<Bytes>& inputs,
                            Bytes& output) {
        auto state = value_in<Search>(inputs[0]);
        for (int c = 0; c < colours; ++c) {
            for (int t = 0; t < targets; ++t) {
                const Digits histogram = digits_of(c * targets + t);
                if (shift == 24 && t == 0)
                    state.begin(c, std::reduce(histogram.begin(), histogram.end()), ranks);
                state.take_digit(c, t, histogram, shift);
            }
        }
        store(output, state);
    };
    return add_conclusion(graph,
                          Measure<Digits>{.array = counts,
                                          .parts = std::size_t{targets} * colours,
                                          .summary = of_target,
                                          .merge = add_up<Digits>},
                          search, choose, {{"search", search}});
}

} // namespace

Array add_ranges(Graph& graph, const Plane& given, Colours colours, const Ranks& ranks) {
    if (ranks && !given.format.is_float())
        return add_counted_ranges(graph, given, colours, ranks);
    const Plane in = given.missing ? add_marked(graph, given, true) : given;
    if (!ranks)
        return add_whole_ranges(graph, in, colours);
    Array search = graph.add_array({.call = HostCall{[](const std::vector<Bytes>&, Bytes&) {}},
                                    .output = ArrayExtent{Scalar::u32, sizeof(Search) / 4}});
    for (int shift = 24; shift >= 0; shift -= 8)
        search = add_round(graph, in, search, shift, colours, ranks);
    const HostCall finish{
        [count = in.format.colours()](const std::vector<Bytes>& inputs, Bytes& output) {
            const auto state = value_in<Search>(inputs[0]);
            store(output, Ranges{state.range(0), state.range(1 % count), state.range(2 % count)});
        }};
    return graph.add_array(
        {.call = finish, .inputs = {{"search", search}}, .output = ranges_extent});
}

Range range_at(const Bytes& ranges, int colour) {
    return value_in<Ranges>(ranges).at(colour);
}

Array add_floats_from(Graph& graph, const Array& ranges, std::size_t count,
                      const std::function<std::vector<float>(const Range&)>& floats) {
    const HostCall call{[floats](const std::vector<Bytes>& inputs, Bytes& output) {
        std::memcpy(output.data(), floats(range_at(inputs[0], 0)).data(), output.size());
    }};
    return graph.add_array(
        {.call = call, .inputs = {{"ranges", ranges}}, .output = ArrayExtent{Scalar::f32, count}});
}

Array add_lines_from(Graph& graph, const Array& ranges,
                     const std::function<Line(const Range&)>& line) {
    const HostCall call{[line](const std::vector<Bytes>& inputs, Bytes& output) {
        const auto of = [&](int colour) { return line(range_at(inputs[0], colour)).floats(); };
        store(output, std::array{of(0), of(1), of(2)});
    }};
    return graph.add_array(
        {.call = call, .inputs = {{"ranges", ranges}}, .output = ArrayExtent{Scalar::f32, 9}});
}

Line bin_line(const Range& range, int first) {
    return {range.low, range.high > range.low ? (65535 - first) / (range.high - range.low) : 0,
            static_cast<double>(first)};
}

Plane add_bins(Graph& graph, const Plane& grey, const Array& ranges, int first) {
    const Array line = add_lines_from(
        graph, ranges, [first](const Range& range) { return bin_line(range, first); });
    return graph.add({.call = graph.run_call("tone/to_bins", grey, 1, graph.light_rows()),
                      .inputs = {{"in", grey}, {"line", line}},
                      .output = grey.with({1, Sample::u16})});
}

} // namespace clfilter
