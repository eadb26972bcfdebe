#include "filters/passes/hysteresis.hpp"

#include "base/error.hpp"

namespace clfilter {

Plane add_hysteresis(Graph& graph, const Plane& classes, std::string_view filter) {
    // A label is a 32-bit place in a padded plane.
    constexpr std::size_t most_labels = 4'000'000'000;
    if (classes.pixels() + std::size_t{128} * classes.height > most_labels)
        throw Error(Fault::file, "{} cannot label an image as large as {}x{}", filter,
                    classes.width, classes.height);
    KernelCall join = graph.block_call("edges/hysteresis", classes, graph.tuned(16, 1));
    join.rounds = 3;
    return graph.add({.call = join,
                      .inputs = {{"classes", classes, Reach::halo(1, 1, Border::zero)}},
                      .output = classes.with({1, Sample::u32})});
}

} // namespace clfilter
