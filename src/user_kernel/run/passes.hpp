#pragma once

#include "graph/graph.hpp"
#include "user_kernel/run/runners.hpp"

// A user's kernel in a graph. One pass launches it, and others make planes of its buffers. A plane
// that nothing reads is never made, so a kernel that takes the buffer itself costs no conversion.

namespace clfilter {

/// What a launch holds, and what a plane of it would be.
struct Product {
    Array launch; ///< The output of the launch's pass, which only stands for it.
    Held held;
    std::optional<Plane> alpha; ///< The plane whose alpha it has, unless that is its own or none.
    bool alpha_was_stored = false;
    PixelFormat format; ///< In the depth that a built-in filter gets.
    Placement placement;
    Meaning meaning = Meaning::shades; ///< Of a plane of floats.
    bool is_array = false;
    bool loses_bits = false;
    /// If set, a plane comes from this call, strip by strip, and not from `launch`.
    std::optional<std::pair<UserCall, Plane>> stream;

    /// Adds to `inputs` what a pass needs to read it. `alpha_reach` is for its alpha, and without
    /// one it has whatever the kernel wrote there.
    Feed feed(std::vector<Input>& inputs, const std::optional<Reach>& alpha_reach) const;
};

Array add_launch(Graph& graph, UserCall call, std::vector<Input> inputs);
/// In floats of `unit`, or else in its own format.
Plane add_plane_of(Graph& graph, const std::shared_ptr<const Product>& product,
                   std::optional<Unit> unit = {});
/// Null unless `plane` is one that `add_plane_of` gave.
std::shared_ptr<const Product> product_of(const Graph& graph, const Plane& plane);

} // namespace clfilter
