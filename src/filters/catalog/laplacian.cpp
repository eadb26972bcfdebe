#include "filters/filter.hpp"
#include "filters/reference.hpp"

#include <cmath>
#include <cstdlib>

namespace clfilter {
namespace {

enum class Neighbours { eight, four };
enum class Output { clamp, abs, offset, with_sign };
enum class Sign { ours, opencv };

struct Settings {
    Neighbours neighbours;
    std::optional<Output> output;
    Sign sign;

    [[nodiscard]] Output output_for(PixelFormat format) const {
        return output.value_or(format.is_float() ? Output::with_sign : Output::clamp);
    }
};

Plane plan_floats(Graph& graph, const Plane& in, const Settings& settings) {
    const Output output = settings.output_for(in.format);
    return graph.add({.call = graph.vector_call("edges/laplacian_float", in, 4),
                      .inputs = {{"in", in, graph.halo(1)}},
                      .constants = {{"diagonals", settings.neighbours == Neighbours::eight ? 1 : 0},
                                    {"sign", settings.sign == Sign::ours ? 1.0F : -1.0F},
                                    {"rectified", output == Output::clamp ? 1
                                                  : output == Output::abs ? 2
                                                                          : 0},
                                    {"bias", output == Output::offset ? 0.5F : 0.0F}},
                      .output = in});
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    if (in.format.is_float() || settings.output == Output::with_sign)
        return plan_floats(graph, graph.add_conversion(in, Sample::f32), settings);
    const int middle = (in.format.maximum() + 1) / 2;
    // Each row's sums serve three output rows, so an item makes several and keeps them in
    // registers.
    return graph.add({.call = graph.block_call("edges/laplacian", in, 4),
                      .inputs = {{"in", in, graph.halo(1)}},
                      .constants = {{"diagonals", settings.neighbours == Neighbours::eight ? 1 : 0},
                                    {"absolute", settings.output == Output::abs ? 1 : 0},
                                    {"negated", settings.sign == Sign::opencv ? 1 : 0},
                                    {"bias", settings.output == Output::offset ? middle : 0}},
                      .output = in});
}

Image laplacian(const Image& given, const Settings& settings, const PixelRules& rules) {
    const bool diagonals = settings.neighbours == Neighbours::eight;
    const Output output = settings.output_for(given.format());
    const Image image =
        output == Output::with_sign ? reference::in_type(given, Sample::f32) : given;
    const double middle = image.format().is_float()             ? 0.5
                          : image.format().sample == Sample::u8 ? 128
                                                                : 32768;
    return reference::map_colours(image, [&](int x, int y, int c) {
        double sum = 0;
        for (int dy = -1; dy <= 1; ++dy)
            for (int dx = -1; dx <= 1; ++dx)
                if (diagonals ? dx != 0 || dy != 0 : (dx == 0) != (dy == 0))
                    sum += image.value(x, y, c) -
                           reference::sample(image, x + dx, y + dy, c, rules.border);
        sum = settings.sign == Sign::opencv ? -sum : sum;
        return output == Output::abs                ? std::abs(sum)
               : output == Output::offset           ? sum + middle
               : output == Output::clamp && sum < 0 ? 0
                                                    : sum;
    });
}

} // namespace

Filter laplacian_filter() {
    return {
        .name = "laplacian",
        .summary = "Edges: 8 x the centre minus its 8 neighbours",
        .details = "The sign is the opposite of OpenCV's and SciPy's Laplacian. Floats keep their "
                   "negative results unless output is given.",
        .example = "output=abs",
        .missing = MissingRule::by_window,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::neighbours,
                      Parameter::choice("neighbours", {"8", "4"},
                                        "4 leaves out the diagonal neighbours")},
                     {&Settings::output,
                      Parameter::choice(
                          "output", {"clamp", "abs", "offset", "signed"},
                          "negative results become 0, become positive, fall below "
                          "mid-grey (128, 32768 or 0.5), or stay, in a picture of floats")},
                     {&Settings::sign,
                      Parameter::choice("sign", {"clfilter", "opencv"},
                                        "opencv gives the neighbours minus the centre")}},
                .plan = plan,
                .reference = laplacian,
            },
        .trials = {{""},
                   {"output=abs"},
                   {"output=offset"},
                   {"4:clamp"},
                   {"4:output=abs"},
                   {"4:offset:opencv"},
                   {"sign=opencv"},
                   {"output=signed"}},
    };
}

} // namespace clfilter
