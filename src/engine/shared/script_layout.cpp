#include "engine/shared/script_layout.hpp"

#include "base/sizes.hpp"
#include "engine/shared/entry_point.hpp"

namespace clfilter {
namespace {

/// Each script brings its own tables. These bytes of them are free, beside as many as its picture
/// has.
constexpr std::size_t most_table_bytes = 256 * kibibyte;

bool is_sink(const Pass& pass) {
    return std::holds_alternative<Sink>(pass.call) || std::holds_alternative<ArraySink>(pass.call);
}

/// A source is read even if nothing needs it: only then is its file known to be whole.
std::vector<bool> needed_nodes(const Graph& graph) {
    std::vector<bool> needed(graph.nodes().size());
    for (std::size_t id = needed.size(); id-- > 0;) {
        const Pass& pass = graph.nodes()[id];
        needed[id] = needed[id] || is_sink(pass) || std::holds_alternative<Source>(pass.call);
        for (const Input& input : pass.inputs)
            needed[input.node] = needed[input.node] || needed[id];
    }
    return needed;
}

} // namespace

std::optional<ScriptLayout> script_layout(const Graph& graph) {
    const auto& nodes = graph.nodes();
    const std::vector<bool> needed = needed_nodes(graph);
    ScriptLayout layout{.values = std::vector<ScriptLayout::Value>(nodes.size())};
    for (std::size_t id = 0; id < nodes.size(); ++id) {
        const Graph::Node& node = nodes[id];
        if (std::holds_alternative<ExternalCall>(node.call) ||
            (std::holds_alternative<HostCall>(node.call) && !node.inputs.empty()) ||
            node.kept != Graph::Node::Kept::no)
            return std::nullopt;
        if (is_sink(node)) {
            const std::size_t bytes = layout.values[node.inputs[0].node].bytes;
            const auto* taker = std::get_if<ArraySink>(&node.call);
            layout.host_bytes += bytes;
            layout.downloaded += taker && taker->used_bytes ? 0 : round_up(bytes, shared_unit);
        }
        if (is_sink(node) || !needed[id])
            continue;
        ScriptLayout::Value& value = layout.values[id];
        value.bytes = node.plane() ? value.plane.emplace(node, node.height()).bytes()
                                   : std::get<ArrayExtent>(node.output).bytes();
        for (const Constant& constant : node.constants)
            if (const auto* table = std::get_if<Table>(&constant.value))
                layout.bytes += round_up(table->bytes(), shared_unit);
    }
    const std::size_t tables = layout.bytes;

    const auto place = [&](bool of_kernels) {
        for (std::size_t id = 0; id < nodes.size(); ++id) {
            if (std::holds_alternative<KernelCall>(nodes[id].call) != of_kernels)
                continue;
            layout.values[id].offset = layout.bytes;
            layout.bytes += round_up(layout.values[id].bytes, shared_unit);
        }
    };
    place(false);
    layout.uploaded = layout.bytes;
    if (tables > most_table_bytes + (layout.uploaded - tables))
        return std::nullopt;
    place(true);
    layout.host_bytes += layout.uploaded + graph.held_bytes() + 2 * ArraySink::largest_fetch;
    return layout;
}

} // namespace clfilter
