#pragma once

#include "filters/passes/remap.hpp"
#include "image/image.hpp"

namespace clfilter {

/// What kernels/scan/frame_depths.cl finds along one line.
struct FrameLine {
    int depth = 0;
    int mark = 0;
};

/// A sheet of paper on a scanner's dark lid.
class Paper {
public:
    /// Measures on the device, and waits for that. `in` is kept.
    static Paper wait_for(Graph& graph, const Plane& in);
    /// The same in plain loops, for references.
    static Paper in(const Image& image);

    /// Along a straight side it has no frame left in it, and along a crooked one it loses no paper.
    /// A shadow is kept, and so is a dark band with something light in it. Nothing if there is no
    /// paper.
    [[nodiscard]] std::optional<Box> box() const;
    /// Whether the picture is plainly a level page with some frame around it.
    [[nodiscard]] bool is_framed() const;
    /// By how many degrees its edges are turned clockwise, if at least two agree.
    [[nodiscard]] std::optional<double> skew() const;

private:
    struct Side {
        std::vector<FrameLine> lines;
        int length = 0; ///< Of each line.
    };
    struct Edge {
        int depth = 0;
        bool is_straight = false;
        bool has_print = false;
    };

    Paper(const std::vector<FrameLine>& lines, const Extent& page);
    static std::optional<Edge> edge_of(const Side& side);

    std::array<Side, 4> sides_; ///< Left, right, top and bottom.
};

} // namespace clfilter
