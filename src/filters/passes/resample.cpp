#include "filters/passes/resample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>

namespace clfilter {
namespace {

/// Past this many terms a float sum may be off by a whole value: of 16 bits, or of 8 once it has
/// been divided by a small alpha.
int most_float_taps(PixelFormat format, bool weighted) {
    return format.sample != Sample::u8 || weighted ? 256 : 4096;
}

/// A window laid over one axis of the input.
struct Sampling {
    Window window;
    double scale;          ///< Input samples to one output sample.
    double start;          ///< Where the output begins in the input.
    bool is_fixed = false; ///< Whether the weights are Pillow's integers.
    double narrowing = 1 / widening();

    [[nodiscard]] double widening() const { return std::max(scale, 1.0); }
    [[nodiscard]] double support() const { return window.support * widening(); }
    [[nodiscard]] double centre(int out) const { return start + (out + 0.5) * scale; }
    [[nodiscard]] double weight(int out, int in) const {
        return window.weight((in - centre(out) + 0.5) * narrowing);
    }
    /// A float, and what that float leaves out.
    [[nodiscard]] std::array<float, 2> stored(double weight) const {
        if (is_fixed)
            return {static_cast<float>(
                static_cast<int>(weight * (1 << 22) + std::copysign(0.5, weight)))};
        const auto rounded = static_cast<float>(weight);
        return {rounded, static_cast<float>(weight - rounded)};
    }
};

/// The taps of each output coordinate along one axis, as the resize kernels read them.
struct AxisWeights {
    Sampling sampling;
    std::vector<std::array<int, 2>> spans; ///< The first input coordinate, and the count.
    int taps;
    int output_step;
    int tap_step;

    /// With `by_tap`, neighbouring outputs have their weights side by side, as a GPU's items want.
    AxisWeights(int from, int to, const Sampling& sampling, bool by_tap) : sampling(sampling) {
        const double support = sampling.support();
        taps = std::min(2 * static_cast<int>(std::ceil(support)) + 1, from);
        output_step = by_tap ? 1 : taps;
        tap_step = by_tap ? to : 1;
        spans.reserve(to);
        for (int out = 0; out < to; ++out) {
            const double centre = sampling.centre(out);
            // NOLINTBEGIN(bugprone-incorrect-roundings): what is below 0 becomes 0 anyway.
            int first = std::max(static_cast<int>(centre - support + 0.5), 0);
            int end = std::min(static_cast<int>(centre + support + 0.5), from);
            // NOLINTEND(bugprone-incorrect-roundings)
            // Rounding may have let in a sample that is just outside a box.
            while (sampling.window.is_box() && sampling.weight(out, first) == 0)
                ++first;
            while (sampling.window.is_box() && sampling.weight(out, end - 1) == 0)
                --end;
            spans.push_back({first, end - first});
        }
    }

    /// They can be larger than the image, so they are worked out only once there is known to be
    /// room.
    [[nodiscard]] Table weights() const {
        using Weight = std::array<float, 2>;
        const std::size_t count = spans.size() * taps;
        return {{Scalar::f32, 2 * count},
                fmt::format("{} weights for {} at {} from {} by {}, {}", sampling.window.name,
                            spans.size(), sampling.scale, sampling.start, tap_step,
                            sampling.is_fixed),
                [axis = std::make_shared<AxisWeights>(*this), count](std::uint8_t* to) {
                    auto* weights = reinterpret_cast<Weight*>(to);
                    std::fill_n(weights, count, Weight{});
                    const Sampling sampling = axis->sampling;
                    std::vector<double> room(axis->taps);
                    for (int out = 0; out < std::ssize(axis->spans); ++out) {
                        const std::span row = std::span(room).first(axis->spans[out][1]);
                        for (int k = 0; k < std::ssize(row); ++k)
                            row[k] = sampling.weight(out, axis->spans[out][0] + k);
                        const double total = std::accumulate(row.begin(), row.end(), 0.0);
                        for (int k = 0; k < std::ssize(row); ++k)
                            weights[out * axis->output_step + k * axis->tap_step] =
                                sampling.stored(row[k] / total);
                    }
                }};
    }

    [[nodiscard]] int longest_span() const {
        return std::ranges::max(spans, {}, [](const auto& span) { return span[1]; })[1];
    }

    /// The input rows of a range of output rows, if this is the vertical axis.
    [[nodiscard]] Reach reach() const {
        return {[spans = spans](RowRange range) {
            return RowRange{spans[range.begin][0],
                            spans[range.end - 1][0] + spans[range.end - 1][1]};
        }};
    }

    [[nodiscard]] std::vector<Constant> constants() const {
        return {{"spans", Table::of(spans)},
                {"weights", weights()},
                {"output_step", output_step},
                {"tap_step", tap_step}};
    }
};

/// For kernels/geometry/lanes_cpu.cl, which makes `result`'s rows in the lanes of a CPU's vectors.
Pass lanes_pass(const Graph& graph, const char* name, const Extent& result,
                const AxisWeights& across) {
    KernelCall call = graph.pixel_call(name, result);
    call.tile = {.columns = 1024, .rows = 16};
    return {.call = call,
            .constants = {{"spans", Table::of(across.spans)},
                          {"weights", across.weights()},
                          {"output_step", across.output_step}}};
}

/// The most pixels, in whole vectors, of which every share has its input within `held` samples.
int largest_share(const AxisWeights& across, int channels, int held) {
    const int width = static_cast<int>(across.spans.size());
    const auto fits = [&](int share) {
        for (int x = 0; x < width; x += share) {
            const auto [from, count] = across.spans[std::min(x + share, width) - 1];
            if ((from + count) * channels - across.spans[x][0] * channels / gpu_block * gpu_block >
                held)
                return false;
        }
        return true;
    };
    int share = held / channels / std::max(across.longest_span() - 1, 1) / gpu_vector * gpu_vector;
    while (share > 0 && !fits(share))
        share -= gpu_vector;
    return share;
}

/// Resizing by area in one pass. Nothing for windows that are too large for that.
std::optional<Pass> area_pass(const Graph& graph, const Extent& result, const AxisWeights& across,
                              const AxisWeights& down) {
    if (graph.shape() == Shape::cpu) {
        Pass pass = lanes_pass(graph, "geometry/resize_area_cpu", result, across);
        pass.constants.push_back({"row_spans", Table::of(down.spans)});
        return pass;
    }
    // Each item of a group sums one block, in 16 bits.
    constexpr int group = 64;
    constexpr int held = gpu_block * group;
    constexpr int most_rows = 257;
    const int share = largest_share(across, result.format.channels, held);
    if (share == 0 || down.longest_span() > most_rows)
        return std::nullopt;
    KernelCall call = graph.pixel_call("geometry/resize_area_gpu", result);
    call.tile.group = {group, 1};
    call.give_each_group(share);
    call.define("HELD", held);
    return Pass{.call = call,
                .constants = {{"column_spans", Table::of(across.spans)},
                              {"row_spans", Table::of(down.spans)},
                              {"share", share}}};
}

Pass rows_pass(const Graph& graph, const Extent& result, const AxisWeights& across, bool precise) {
    if (graph.shape() == Shape::cpu && !precise && !result.format.is_float())
        return lanes_pass(graph, "geometry/resize_rows_cpu", result, across);
    KernelCall call = graph.pixel_call("geometry/resize_rows", result);
    // They share each weight, and their sums do not wait for each other.
    call.tile.rows = graph.tuned(8, 4);
    return {.call = call, .constants = across.constants()};
}

/// Both halves in Pillow's integers. The first may multiply by alpha, and the second divide by it.
Plane add_fixed_halves(Graph& graph, const Plane& in, const Extent& result, const Window& window,
                       bool multiplies, bool divides) {
    const AxisWeights across(in.width, result.width,
                             {window, 1.0 * in.width / result.width, 0, true},
                             graph.shape() == Shape::gpu);
    const AxisWeights down(in.height, result.height,
                           {window, 1.0 * in.height / result.height, 0, true}, false);
    const auto add = [&](Pass pass, const Input& input, const Extent& output, bool weighted) {
        std::get<KernelCall>(pass.call).defines.emplace_back("FIXED_POINT");
        std::get<KernelCall>(pass.call).define_if(weighted, "WEIGHTED");
        pass.inputs = {input};
        pass.output = output;
        return graph.add(std::move(pass));
    };
    const Extent narrowed{result.width, in.height, in.format};
    const Plane rows = add(rows_pass(graph, narrowed, across, false), {"in", in},
                           narrowed.with_sample(Sample::u32), multiplies);
    return add({.call = graph.vector_call("geometry/resize_columns", result),
                .constants = down.constants()},
               {"in", rows, down.reach()}, result, divides);
}

} // namespace

Plane add_resample_like_pillow(Graph& graph, const Plane& in, int width, int height,
                               const Window& window) {
    const bool weighted = graph.weights_by_alpha(in.format);
    const Extent result{width, height, in.format};
    if (!pillow_begins_with_columns(in, result))
        return add_fixed_halves(graph, in, result, window, weighted, weighted);
    const Plane shorter =
        add_fixed_halves(graph, in, {in.width, height, in.format}, window, weighted, false);
    return add_fixed_halves(graph, shorter, result, window, false, weighted);
}

Plane add_resample(Graph& graph, const Plane& in, int width, int height, const Window& window) {
    const auto [factor, whole, corner] = in.shrinking.factor > 1 ? in.shrinking : Shrinking{1, in};
    const AxisWeights across(in.width, width,
                             {window, 1.0 * whole.width / factor / width, corner.x},
                             graph.shape() == Shape::gpu);
    const AxisWeights down(in.height, height,
                           {window, 1.0 * whole.height / factor / height, corner.y}, false);
    const bool weighted = graph.weights_by_alpha(in.format);
    const Extent result{width, height, in.format};
    const auto add = [&](Pass pass, const Input& input, const Extent& output, bool precise) {
        std::get<KernelCall>(pass.call).define_if(weighted, "WEIGHTED");
        std::get<KernelCall>(pass.call).define_if(precise, "PRECISE");
        pass.inputs = {input};
        pass.output = output;
        return graph.add(std::move(pass));
    };

    const bool many_taps = std::max(across.taps, down.taps) > most_float_taps(in.format, weighted);
    if (window.is_box() && !many_taps && !in.format.is_float())
        if (const auto pass = area_pass(graph, result, across, down))
            return add(*pass, {"in", in, down.reach()}, result, false);

    const bool precise = (weighted && in.format.sample != Sample::u8) || many_taps;
    const Extent narrowed{width, in.height, in.format};
    const Plane rows = add(rows_pass(graph, narrowed, across, precise), {"in", in},
                           narrowed.with_sample(precise ? Sample::f64 : Sample::f32), precise);
    Plane resized = add({.call = graph.vector_call("geometry/resize_columns", result),
                         .constants = down.constants()},
                        {"in", rows, down.reach()}, result, precise);
    resized.meaning = in.meaning;
    return resized;
}

} // namespace clfilter
