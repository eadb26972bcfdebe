#include "filters/passes/labels.hpp"

#include "base/error.hpp"

namespace clfilter {

std::optional<Extent> label_extent(const Extent& in, int words) {
    // A label is the place of a word in a padded plane.
    constexpr std::size_t most_labels = 4'000'000'000;
    if ((in.pixels() + std::size_t{128} * in.height) * words > most_labels)
        return std::nullopt;
    return in.with({words, Sample::u32});
}

Plane add_hysteresis(Graph& graph, const Plane& classes, std::string_view filter) {
    const std::optional<Extent> labels = label_extent(classes, 1);
    if (!labels)
        throw Error(Fault::file, "{} cannot label an image as large as {}x{}", filter,
                    classes.width, classes.height);
    KernelCall join = graph.block_call("edges/hysteresis", classes, graph.tuned(16, 1));
    join.rounds = 3;
    return graph.add({.call = join,
                      .inputs = {{"classes", classes, Reach::halo(1, 1, Border::zero)}},
                      .output = *labels});
}

} // namespace clfilter
