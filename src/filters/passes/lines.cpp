#include "filters/passes/lines.hpp"

#include <algorithm>
#include <cfloat>

namespace clfilter {
namespace {

/// It still lacks "lines", which may be an input or a constant.
Pass line_pass(const Graph& graph, const Plane& in, Bend bend, double power) {
    constexpr std::array macros{"STRAIGHT", "CLIPPED", "STEP", "ABSOLUTE", "POWER"};
    KernelCall call = graph.run_call("tone/line", in, in.format.channels, graph.light_rows());
    call.defines.emplace_back(macros.at(static_cast<int>(bend)));
    call.effort += bend == Bend::power ? 20 : 0;
    return {.call = call,
            .inputs = {{"in", in}},
            .constants = {{"power", static_cast<float>(power)}},
            .output = in};
}

} // namespace

std::array<float, 3> Line::floats() const {
    return {static_cast<float>(origin),
            static_cast<float>(std::clamp<double>(slope, -FLT_MAX, FLT_MAX)),
            static_cast<float>(offset)};
}

Plane add_line(Graph& graph, const Plane& in, const Line& line, Bend bend, double power) {
    Pass pass = line_pass(graph, in, bend == Bend::power && power == 1 ? Bend::none : bend, power);
    pass.constants.push_back({"lines", Table::of(std::vector(3, line.floats()))});
    return graph.add(pass);
}

Plane add_lines(Graph& graph, const Plane& in, const std::array<Line, 3>& lines) {
    Pass pass = line_pass(graph, in, Bend::none, 1);
    pass.constants.push_back(
        {"lines", Table::of(std::vector{lines[0].floats(), lines[1].floats(), lines[2].floats()})});
    return graph.add(pass);
}

Plane add_lines(Graph& graph, const Plane& in, const Array& lines, Bend bend) {
    Pass pass = line_pass(graph, in, bend, 1);
    pass.inputs.emplace_back("lines", lines);
    return graph.add(pass);
}

Plane add_interpolation(Graph& graph, const Plane& in, int out_colours,
                        const std::variant<Table, Array>& curves, int size,
                        const std::vector<float>& axes, bool keeps_excess) {
    const int channels = out_colours + (in.format.has_alpha() ? 1 : 0);
    KernelCall call = graph.run_call("tone/lut_1d", in, channels, graph.light_rows());
    if (keeps_excess)
        call.defines.emplace_back("KEEPS_EXCESS");
    Pass pass{.call = call,
              .inputs = {{"in", in}},
              .constants = {{"size", size}, {"axes", Table::of(axes)}},
              .output = in.with_channels(channels)};
    if (const auto* table = std::get_if<Table>(&curves))
        pass.constants.push_back({"curves", *table});
    else
        pass.inputs.emplace_back("curves", std::get<Array>(curves));
    return graph.add(pass).as_shades();
}

} // namespace clfilter
