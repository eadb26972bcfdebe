#include "filters/filter.hpp"

namespace clfilter {

Filter copy_filter() {
    return {
        .name = "copy",
        .summary = "Leave every pixel as it is",
        .missing = MissingRule::moves,
        .labels = LabelRule::moves,
        .keeps_unit = true,
        .is_local = true,
        .definition = Definition<>{
            .plan = [](Graph& graph, const Plane& in, NoSettings) { return graph.add_copy(in); },
            .reference = [](const Image& image, NoSettings, const PixelRules&) { return image; },
        },
        .float_error = 0,
    };
}

} // namespace clfilter
