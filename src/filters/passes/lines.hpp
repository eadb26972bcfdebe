#pragma once

#include "graph/graph.hpp"

// Passes that change colours by arithmetic, mostly of floats, for which no table has room.

namespace clfilter {

/// (v - origin) * slope + offset
struct Line {
    double origin = 0;
    double slope = 1;
    double offset = 0;

    /// The one that takes `low` to 0 and `high` to 1. If they are equal, it takes all to 0.
    static Line between(double low, double high) {
        return {low, high == low ? 0 : 1 / (high - low)};
    }
    /// As the kernels read it.
    [[nodiscard]] std::array<float, 3> floats() const;
};

/// What follows a line.
enum class Bend {
    none,
    clipped, ///< To 0..1.
    step,    ///< 1 above 0, and else 0.
    absolute,
    power, ///< Of its size, with its sign kept.
};

/// Maps all colours through one line.
Plane add_line(Graph& graph, const Plane& in, const Line& line, Bend bend = Bend::none,
               double power = 1);
/// The same through a line for each of three colours.
Plane add_lines(Graph& graph, const Plane& in, const std::array<Line, 3>& lines);
/// The same through lines that are made as the graph runs.
Plane add_lines(Graph& graph, const Plane& in, const Array& lines, Bend bend = Bend::none);

/// Maps the colours through three curves of `size` points. `curves` has the first point of each,
/// then the second, and so on. `axes` has three scales and three offsets, which take a colour to
/// its place among the points. With `keeps_excess`, what it has below 0 or above 1 is added again.
Plane add_interpolation(Graph& graph, const Plane& in, int out_colours,
                        const std::variant<Table, Array>& curves, int size,
                        const std::vector<float>& axes, bool keeps_excess = false);

} // namespace clfilter
