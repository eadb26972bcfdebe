#include "runtime/chain_reach.hpp"

namespace clfilter {
namespace {

std::optional<int> reach_in(const Graph& graph, const Extent& source) {
    const int middle = source.height / 2;
    std::vector<std::array<int, 2>> reaches; // Across, and up or down.
    for (const Graph::Node& node : graph.nodes()) {
        const Extent* plane = node.plane();
        if (!plane || node.runs_at_once() || plane->height != source.height)
            return std::nullopt;
        int across = 0;
        int down = 0;
        for (const Input& input : node.inputs) {
            const RowRange rows = input.reach.rows({middle, middle + 1});
            across = std::max(across, reaches[input.node][0] + input.reach.margin);
            down = std::max(down, reaches[input.node][1] +
                                      std::max(middle - rows.begin, rows.end - middle - 1));
        }
        reaches.push_back({across, down});
    }
    return std::ranges::max(reaches.back());
}

} // namespace

std::optional<int> reach_of(const ChainRequest& chain, const PixelRules& rules,
                            std::optional<PixelFormat> format) {
    if (!chain.is_local())
        return std::nullopt;
    std::optional<int> most;
    for (const PixelFormat tried : format ? std::vector{*format} : pixel_formats()) {
        const Extent source{4096, 4096, tried};
        Graph graph(rules, Shape::cpu);
        try {
            graph.add_sink(plan_of(chain.builtin_chain().value())(graph, graph.add_source(source)));
        } catch (const Error&) {
            continue; // It takes no such picture, in parts or whole.
        }
        const std::optional<int> reach = reach_in(graph, source);
        if (!reach)
            return std::nullopt;
        most = std::max(most.value_or(0), *reach);
    }
    return most;
}

} // namespace clfilter
