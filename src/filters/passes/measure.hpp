#pragma once

#include "graph/graph.hpp"

// Statistics go from the device to the host, and come back as what a later pass needs. On that way
// those of one page may give way to those of its stack.

namespace clfilter {

/// What the device has found out about a page, in `parts` that the host takes one at a time.
template <typename Summary>
struct Measure {
    Array array;
    std::size_t parts = 1;
    std::size_t part_bytes = sizeof(Summary);
    std::function<Summary(const Bytes& array, std::size_t part)> summary;
    /// Makes the first that of both pages.
    void (*merge)(Summary&, const Summary&) = nullptr;
};

template <typename Summary>
using Summaries = std::function<Summary(std::size_t part)>;

/// An array that the host makes by `conclude(summaries, the bytes of others, output)`. The
/// summaries are those of the pages that `Graph::over` stands for.
template <typename Summary, typename Conclude>
Array add_conclusion(Graph& graph, const Measure<Summary>& measure, ArrayExtent output,
                     const Conclude& conclude, std::vector<Input> others = {}) {
    using Total = std::vector<Summary>;
    const auto add_page = [measure](std::any& sum, const Bytes& page) {
        Total& total = sum.has_value() ? std::any_cast<Total&>(sum) : sum.emplace<Total>();
        for (std::size_t part = 0; part < measure.parts; ++part) {
            if (part == total.size())
                total.push_back(measure.summary(page, part));
            else
                measure.merge(total[part], measure.summary(page, part));
        }
    };
    const std::any* pooled = graph.surroundings().pooled(
        graph, {measure.array, measure.parts * measure.part_bytes, add_page});
    if (!pooled)
        others.emplace_back("measure", measure.array);
    const HostCall call{[=](const std::vector<Bytes>& inputs, Bytes& bytes) {
        const Summaries<Summary> summaries = [&](std::size_t part) {
            return pooled ? std::any_cast<const Total&>(*pooled).at(part)
                          : measure.summary(inputs.back(), part);
        };
        conclude(summaries, inputs, bytes);
    }};
    return graph.add_array({.call = call, .inputs = std::move(others), .output = output});
}

/// A `Measure::merge` for counts.
template <typename Counts>
void add_up(Counts& sum, const Counts& more) {
    std::ranges::transform(sum, more, sum.begin(), std::plus());
}

} // namespace clfilter
