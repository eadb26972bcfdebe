#include "filters/passes/blur.hpp"

#include "base/sizes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clfilter {
namespace {

constexpr int tile_rows = 4;
/// Samples in a row of the one-pass kernel's local memory. A CPU's four rows fill the 32 KB that
/// every device has; a GPU takes half, to fit more groups.
constexpr int cpu_span = 1984;
constexpr int gpu_span = 1024;
/// At this radius a quarter of a GPU's RGBA span is halo, which neighbouring tiles both compute.
constexpr int largest_fused_radius = 32;
/// From here on a GPU is faster with kernels/blur/blur_wide_gpu.cl.
constexpr int least_wide_radius = 8;

/// The weights as kernels/blur/separable.cl reads them.
struct Taps {
    int radius;
    int tap_group;
    int left; ///< Taps before the centre: the radius, and zeros up to a whole group.
    std::vector<float> down;
    std::vector<float> across;
    bool keeps_alpha;

    /// The weights along a row are multiplied by `gain`.
    Taps(const Graph& graph, PixelFormat format, const Blur& blur, float gain = 1)
        : radius(static_cast<int>(blur.weights.size()) / 2),
          tap_group(graph.tuned(1, 4 / std::gcd(format.channels, 4))),
          left(round_up(radius, tap_group)), down(blur.weights.size() + 2 * (tile_rows - 1)),
          across(round_up(left + radius + 1, tap_group)), keeps_alpha(!blur.across.empty()) {
        std::ranges::copy(blur.weights, down.begin() + tile_rows - 1);
        std::ranges::transform(keeps_alpha ? blur.across : blur.weights,
                               across.begin() + left - radius,
                               [gain](float weight) { return weight * gain; });
    }

    [[nodiscard]] int count() const { return static_cast<int>(across.size()); }
    [[nodiscard]] int margin() const { return std::max(left, count() - 1 - left); }
    [[nodiscard]] std::vector<Constant> down_constants() const {
        return {{"down", Table::of(down)}, {"radius", radius}};
    }
    [[nodiscard]] std::vector<Constant> across_constants(const Blur& blur) const {
        return {{"across", Table::of(across)},
                {"taps", count()},
                {"left", left},
                {"amount", blur.amount},
                {"threshold", blur.threshold}};
    }
};

KernelCall call_of(const Graph& graph, const char* name, const Plane& in, const Taps& taps) {
    KernelCall call = graph.vector_call(name, in, tile_rows);
    call.effort += 0.4 * taps.count();
    call.define("TAP_GROUP", taps.tap_group);
    call.define_if(graph.weights_by_alpha(in.format) && !taps.keeps_alpha, "WEIGHTED");
    call.define_if(in.format.has_alpha() && taps.keeps_alpha, "KEEPS_ALPHA");
    return call;
}

Pass one_pass(const Graph& graph, const char* name, const Plane& in, const Taps& taps,
              const Blur& blur) {
    const int span = graph.tuned(cpu_span, gpu_span);
    const int step = graph.tuned(32, 16);
    const int chunk = (span - (taps.count() - 1) * in.format.channels) / step * step;
    KernelCall call = call_of(graph, name, in, taps);
    call.define("SPAN", span);
    call.define("LARGEST_RADIUS", largest_fused_radius);
    call.give_each_group(chunk);
    std::vector<Constant> constants = taps.down_constants();
    std::ranges::move(taps.across_constants(blur), std::back_inserter(constants));
    constants.push_back({"chunk", chunk});
    return {.call = call,
            .inputs = {{"in", in, graph.halo(taps.margin(), taps.radius)}},
            .constants = constants,
            .output = in};
}

Pass wide_pass(const Graph& graph, const Plane& in, const Taps& taps, const Blur& blur) {
    constexpr int rows = 8;
    constexpr int run = 4;
    constexpr int longest_segment = 512;
    constexpr int most_segments = 8;
    const int unit = run * taps.tap_group * in.format.channels;
    const int segment = longest_segment / unit * unit;
    const int segments = divide_up(in.row_samples(), segment);
    const int chunk = divide_up(segments, divide_up(segments, most_segments)) * segment;
    KernelCall call = call_of(graph, "blur/blur_wide_gpu", in, taps);
    call.tile.rows = rows;
    call.define("RUN", run);
    call.define("SEGMENT", segment);
    call.define("SPAN", segment + 4 * (2 * largest_fused_radius + 4));
    call.define("LARGEST_RADIUS", largest_fused_radius);
    call.give_each_group(chunk);

    const int radius = round_up(taps.radius, 2);
    std::vector<float> down(2 * radius + rows);
    std::ranges::copy(blur.weights, down.begin() + radius - taps.radius);
    const int trailing = (run - 1) * taps.tap_group;
    std::vector<float> across = taps.across;
    across.resize(round_up(taps.count() + trailing, 4));
    const int count = static_cast<int>(across.size()) - trailing;
    return {.call = call,
            .inputs = {{"in", in, graph.halo(std::max(taps.left, count - 1 - taps.left), radius)}},
            .constants = {{"down", Table::of(down)},
                          {"radius", radius},
                          {"across", Table::of(across)},
                          {"taps", count},
                          {"left", taps.left},
                          {"amount", blur.amount},
                          {"threshold", blur.threshold},
                          {"chunk", chunk}},
            .output = in};
}

/// The further constants of kernels/blur/blur_fixed_cpu.cl. None if its result could be more than
/// half a level from the exact one before it is rounded.
std::vector<Constant> fixed_point_constants(const Blur& blur) {
    constexpr double weight_unit = 1 << 15;
    constexpr double gain_unit = 1 << 12;
    constexpr double half_step = 0.5 / 128; // In levels.
    const int radius = static_cast<int>(blur.weights.size()) / 2;
    const double gain = std::round(blur.amount * gain_unit);
    // At a threshold the least error may change a result by many levels.
    if (blur.threshold > 0 || gain > INT16_MAX)
        return {};

    std::vector<std::int16_t> folded(radius + 1);
    double left = weight_unit; // The centre takes the rest, so that a flat image stays as it is.
    double misplaced = 0;
    for (int d = radius; d >= 0; --d) {
        const double exact = (d > 0 ? 2 : 1) * weight_unit * blur.weights[radius + d];
        folded[d] = static_cast<std::int16_t>(
            std::min<double>(d > 0 ? std::round(exact) : left, INT16_MAX));
        left -= folded[d];
        misplaced += std::abs(folded[d] - exact);
    }
    const double of_a_pass = (misplaced + left) / 2 / weight_unit * 255 + (radius + 1) * half_step;
    const double of_the_blur = 2 * of_a_pass + half_step;
    const double of_the_gain = 255 * 0.5 / gain_unit + 1.0 / 32;
    if ((gain < 0 ? of_the_blur : of_the_blur * blur.amount + of_the_gain) > 0.5)
        return {};
    return {{"folded", Table::of(folded)}, {"gain", static_cast<int>(gain)}};
}

} // namespace

Plane add_blur(Graph& graph, const Plane& in, const Blur& blur) {
    const Taps taps(graph, in.format, blur);
    if (taps.radius > largest_fused_radius) {
        const Plane columns = graph.add({.call = call_of(graph, "blur/blur_columns", in, taps),
                                         .inputs = {{"in", in, graph.halo(0, taps.radius)}},
                                         .constants = taps.down_constants(),
                                         .output = in.with_sample(Sample::f32)});
        return graph.add(
            {.call = call_of(graph, "blur/blur_rows", in, taps),
             .inputs = {{"columns", columns, graph.halo(taps.margin(), 0)}, {"original", in}},
             .constants = taps.across_constants(blur),
             .output = in});
    }
    if (graph.shape() == Shape::gpu && taps.radius >= least_wide_radius && !in.format.is_float())
        return graph.add(wide_pass(graph, in, taps, blur));
    const std::vector<Constant> fixed =
        graph.shape() == Shape::cpu && in.format.sample == Sample::u8 ? fixed_point_constants(blur)
                                                                      : std::vector<Constant>();
    Pass pass =
        one_pass(graph, fixed.empty() ? "blur/blur" : "blur/blur_fixed_cpu", in, taps, blur);
    pass.constants.insert(pass.constants.end(), fixed.begin(), fixed.end());
    return graph.add(pass);
}

Plane add_direct_box(Graph& graph, const Plane& in, int radius) {
    const int side = 2 * radius + 1;
    // Weighted sums stay whole numbers, which the kernel then divides exactly.
    const bool weighted = graph.weights_by_alpha(in.format);
    const Taps taps(graph, in.format, {std::vector(side, 1.0F)},
                    weighted ? 1 : 1.0F / static_cast<float>(side * side));
    Pass pass = one_pass(graph, "blur/blur", in, taps, {});
    std::get<KernelCall>(pass.call).define_if(weighted, "SUM=uint");
    return graph.add(pass);
}

Plane add_float_box(Graph& graph, const Plane& in, int radius, bool keeps_alpha) {
    const int side = 2 * radius + 1;
    const std::vector weights(side, 1.0F / static_cast<float>(side));
    return add_blur(graph, in,
                    {.weights = weights, .across = keeps_alpha ? weights : std::vector<float>()});
}

} // namespace clfilter
