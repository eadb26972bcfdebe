#include "filters/passes/resample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clfilter {
namespace {

/// Past this many terms a float sum of 16-bit samples may be off by a whole value.
constexpr int most_float_taps = 256;

/// The one-pass kernel is unrolled over a whole window.
constexpr int most_direct_taps = 8;

/// The taps of each output coordinate along one axis, as the resize kernels read them.
struct Axis {
    std::vector<std::array<int, 2>> spans;     ///< The first input coordinate, and the count.
    std::vector<std::array<float, 2>> weights; ///< A float, and what that float leaves out.
    int taps;
    int output_step;
    int tap_step;

    /// With `by_tap`, neighbouring outputs have their weights side by side, as a GPU's items want.
    Axis(int from, int to, const Window& window, bool by_tap) {
        const double scale = static_cast<double>(from) / to;
        const double widening = std::max(scale, 1.0);
        const double support = window.support * widening;
        taps = std::max(std::min(2 * static_cast<int>(std::ceil(support)) + 1, from),
                        most_direct_taps);
        output_step = by_tap ? 1 : taps;
        tap_step = by_tap ? to : 1;
        weights.resize(static_cast<std::size_t>(taps) * to);
        for (int out = 0; out < to; ++out) {
            const double centre = (out + 0.5) * scale;
            const int first = std::max(static_cast<int>(std::floor(centre - support + 0.5)), 0);
            std::vector<double> row(
                std::min(static_cast<int>(std::floor(centre + support + 0.5)), from) - first);
            for (int k = 0; k < std::ssize(row); ++k)
                row[k] = window.weight((k + first - centre + 0.5) * (1 / widening));
            const double total = std::accumulate(row.begin(), row.end(), 0.0);
            for (int k = 0; k < std::ssize(row); ++k) {
                const auto rounded = static_cast<float>(row[k] / total);
                weights[out * output_step + k * tap_step] = {
                    rounded, static_cast<float>(row[k] / total - rounded)};
            }
            spans.push_back({first, static_cast<int>(row.size())});
        }
    }

    [[nodiscard]] int longest_span() const {
        return (*std::max_element(spans.begin(), spans.end(),
                                  [](const auto& a, const auto& b) { return a[1] < b[1]; }))[1];
    }

    /// The input rows of a range of output rows, if this is the vertical axis.
    [[nodiscard]] Reach reach() const {
        return {[spans = spans](RowRange range) {
            return RowRange{spans[range.begin][0],
                            spans[range.end - 1][0] + spans[range.end - 1][1]};
        }};
    }

    [[nodiscard]] std::vector<Constant> arguments() const {
        return {spans, weights, output_step, tap_step};
    }
};

} // namespace

void add_resample(Graph& graph, int width, int height, const Window& window) {
    const Extent given = graph.current();
    const Axis across(given.width, width, window, graph.shape() == Shape::gpu);
    const Axis down(given.height, height, window, false);
    const bool weighted = graph.weights_by_alpha(given.format);
    const Extent result{width, height, given.format};
    // One count for both axes, so that a folder of mixed sizes needs few programs.
    const int direct_taps = std::max({across.longest_span(), down.longest_span(), 2});
    if (window.support <= 0.5 && direct_taps <= most_direct_taps) {
        BuiltinCall call = graph.pixel_call("resize_area", result);
        call.tile.rows = graph.tuned(1, 2);
        call.defines.push_back("TAPS=" + std::to_string(direct_taps));
        if (weighted)
            call.defines.emplace_back("WEIGHTED");
        call.arguments = across.arguments();
        call.arguments.insert(call.arguments.end(), {down.spans, down.weights, down.output_step});
        graph.add({{{graph.last(), down.reach()}}, result, call});
        return;
    }
    const bool precise = (weighted && given.format.depth == 16) ||
                         std::max(across.taps, down.taps) > most_float_taps;
    const auto complete = [&](BuiltinCall call, const Axis& axis) {
        if (weighted)
            call.defines.emplace_back("WEIGHTED");
        if (precise)
            call.defines.emplace_back("PRECISE");
        call.arguments = axis.arguments();
        return call;
    };

    const Extent narrowed{width, given.height, given.format};
    BuiltinCall rows = complete(graph.pixel_call("resize_rows", narrowed), across);
    rows.tile.rows =
        graph.tuned(8, 4); // They share each weight, and their sums do not wait for each other.
    graph.add({{{graph.last()}}, narrowed.with({given.format.channels, precise ? 64 : 32}), rows});

    graph.add({{{graph.last(), down.reach()}},
               result,
               complete(graph.vector_call("resize_columns", result), down)});
}

} // namespace clfilter
