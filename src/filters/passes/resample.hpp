#pragma once

#include "graph/graph.hpp"

namespace clfilter {

/// A resampling filter, which is 0 outside -support..support.
struct Window {
    const char* name;
    double support;
    double (*weight)(double distance);

    /// Whether all the samples that it covers weigh the same.
    [[nodiscard]] bool is_box() const { return support <= 0.5; }
};

/// Resizes as Pillow does: along rows first, and with the window widened by the
/// factor of any reduction. A plane that was shrunk is resized as the whole picture would be.
Plane add_resample(Graph& graph, const Plane& in, int width, int height, const Window& window);
/// The same for 8 bits, with Pillow's very arithmetic.
Plane add_resample_like_pillow(Graph& graph, const Plane& in, int width, int height,
                               const Window& window);

/// As Pillow 12 does for a very tall picture that it shortens.
inline bool pillow_begins_with_columns(const Extent& given, const Extent& result) {
    return given.height > 100 * given.width && result.height < given.height;
}

} // namespace clfilter
