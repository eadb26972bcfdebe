#include "filters/passes/blur.hpp"

#include "base/sizes.hpp"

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

/// The weights as kernels/common/blur.cl reads them.
struct Tables {
    int radius;
    int tap_group;
    int left; ///< Taps before the centre: the radius, and zeros up to a whole group.
    std::vector<float> down;
    std::vector<float> across;

    Tables(const Graph& graph, const Blur& blur)
        : radius(static_cast<int>(blur.down.size()) / 2),
          tap_group(graph.tuned(1, 4 / std::gcd(graph.current().format.channels, 4))),
          left(round_up(radius, tap_group)), down(blur.down.size() + 2 * (tile_rows - 1)),
          across(round_up(left + radius + 1, tap_group)) {
        std::copy(blur.down.begin(), blur.down.end(), down.begin() + tile_rows - 1);
        std::copy(blur.across.begin(), blur.across.end(), across.begin() + left - radius);
    }

    [[nodiscard]] int taps() const { return static_cast<int>(across.size()); }
    [[nodiscard]] int margin() const { return std::max(left, taps() - 1 - left); }
};

} // namespace

void add_blur(Graph& graph, const Blur& blur) {
    const PlaneId input = graph.last();
    const Extent extent = graph.current();
    const Border border = graph.rules().border;
    const Tables tables(graph, blur);
    const auto call_of = [&](const char* name, std::vector<Constant> arguments) {
        BuiltinCall call = graph.vector_call(name, extent, tile_rows);
        call.defines.push_back(fmt::format("TAP_GROUP={}", tables.tap_group));
        if (graph.weights_by_alpha(extent.format))
            call.defines.emplace_back("WEIGHTED");
        call.arguments = std::move(arguments);
        return call;
    };

    if (tables.radius <= largest_fused_radius) {
        const int span = graph.tuned(cpu_span, gpu_span);
        const int chunk = (span - (tables.taps() - 1) * extent.format.channels) / 16 * 16;
        BuiltinCall call =
            call_of("blur", {tables.down, tables.radius, tables.across, tables.taps(), tables.left,
                             blur.amount, blur.threshold, chunk});
        call.defines.push_back(fmt::format("SPAN={}", span));
        call.defines.push_back(fmt::format("LARGEST_RADIUS={}", largest_fused_radius));
        if (blur.exact_mean)
            call.defines.emplace_back("SUM=uint");
        call.give_each_group(chunk);
        graph.add({{{input, Reach::halo(tables.margin(), tables.radius, border)}}, extent, call});
        return;
    }
    const PlaneId columns = graph.add({{{input, Reach::halo(0, tables.radius, border)}},
                                       extent.with({extent.format.channels, 32}),
                                       call_of("blur_columns", {tables.down, tables.radius})});
    graph.add({{{columns, Reach::halo(tables.margin(), 0, border)}, {input}},
               extent,
               call_of("blur_rows",
                       {tables.across, tables.taps(), tables.left, blur.amount, blur.threshold})});
}

} // namespace clfilter
