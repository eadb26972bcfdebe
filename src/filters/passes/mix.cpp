#include "filters/passes/mix.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <fmt/ranges.h>

namespace clfilter {

Plane add_channels(Graph& graph, const Plane& in, const std::vector<int>& picks) {
    const int channels = static_cast<int>(picks.size());
    KernelCall call = graph.run_call("mix/channels", in, channels, graph.light_rows());
    call.defines.push_back(fmt::format("PICKS={}", fmt::join(picks, ",")));
    return graph.add({.call = call, .inputs = {{"in", in}}, .output = in.with_channels(channels)});
}

Plane add_reformat(Graph& graph, const Plane& in, PixelFormat format) {
    Plane typed = graph.add_conversion(in, format.sample);
    if (typed.format == format)
        return typed;
    std::vector<int> picks(format.channels, in.format.has_alpha() ? in.format.colours() : -1);
    for (int c = 0; c < format.colours(); ++c)
        picks[c] = c % in.format.colours();
    return add_channels(graph, typed, picks);
}

Plane add_appended(Graph& graph, const Plane& in, int count, const Plane& grey) {
    return graph.add({.call = graph.run_call("mix/append", in, count + 1, graph.light_rows()),
                      .inputs = {{"in", in}, {"grey", grey}},
                      .output = in.with_channels(count + 1)});
}

Plane add_arithmetic(Graph& graph, const Plane& in, const Plane& other, Operation operation) {
    return graph.add({.call = graph.vector_call("mix/arithmetic", in, graph.light_rows()),
                      .inputs = {{"in", in}, {"other", other}},
                      .constants = {{"operation", static_cast<int>(operation)}},
                      .output = in});
}

Plane picture_like(Graph& graph, const Plane& in, const std::string& text,
                   std::string_view filter) {
    const Plane other = graph.picture(text);
    if (other.width != in.width || other.height != in.height)
        throw Error(Fault::file, "{}: the sizes differ: the picture is {}x{}, and {} is {}x{}",
                    filter, in.width, in.height, quote(text), other.width, other.height);
    return other;
}

Sample wider_sample(PixelFormat a, PixelFormat b) {
    return (a.bits() > b.bits() ? a : b).sample;
}

Plane add_overlay(Graph& graph, const Plane& in, Plane top, const Box& box, double opacity) {
    const int colours = std::max(in.format.colours(), top.format.colours());
    const Plane under =
        add_reformat(graph, in, {colours + (in.format.has_alpha() ? 1 : 0), in.format.sample});
    top = add_reformat(graph, top, {colours + 1, in.format.sample});
    const Reach shifted{[upper = box.y](RowRange rows) {
        return RowRange{rows.begin - upper, rows.end - upper};
    }};
    return graph
        .add({.call =
                  graph.run_call("mix/overlay", under, under.format.channels, graph.light_rows()),
              .inputs = {{"in", under}, {"top", top, shifted}},
              .constants = {{"left", box.x},
                            {"upper", box.y},
                            {"opacity", static_cast<float>(opacity)}},
              .output = under})
        .as_fractions();
}

} // namespace clfilter
