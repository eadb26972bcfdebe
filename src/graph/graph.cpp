#include "graph/graph.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace clfilter {
namespace {

/// A CPU item sweeps a row, in order, so that the prefetcher keeps up. Only very long rows are
/// divided, which lets a wide and flat image use all cores.
constexpr int cpu_columns = 32768;
constexpr std::array gpu_group{128, 1};

/// As kernels/prelude/sample.cl names it.
const char* sample_macro(Sample sample) {
    switch (sample) {
    case Sample::u8:
        return "SAMPLE_U8";
    case Sample::u16:
        return "SAMPLE_U16";
    case Sample::f32:
        return "SAMPLE_F32";
    case Sample::u32:
    case Sample::u64:
    case Sample::f64:
        break;
    }
    return "SAMPLE_OF_NO_PICTURE";
}

std::vector<std::string> format_defines(PixelFormat format) {
    return {fmt::format("CHANNELS={}", format.channels),
            fmt::format("SAMPLE_TYPE={}", sample_macro(format.sample))};
}

} // namespace

NodeId Graph::add_node(Pass pass) {
    // A table of coordinates has a copy in the pass's reach, and may have one in another table.
    constexpr std::size_t copies = 3;
    for (const Constant& constant : pass.constants)
        if (const auto* table = std::get_if<Table>(&constant.value); table && table->is_held)
            held_bytes_ += copies * table->bytes();
    for (Input& input : pass.inputs)
        provide_margins(input);
    const auto colours = pass.inputs.empty() ? nullptr : nodes_[pass.inputs[0].node].colours;
    nodes_.push_back({std::move(pass), Node::Kept::no, colours});
    return static_cast<NodeId>(nodes_.size()) - 1;
}

/// Margins are stored in the rows, under one rule. A reader that needs others gets a copy.
void Graph::provide_margins(Input& input) {
    const Reach& reach = input.reach;
    if (reach.margin == 0)
        return;
    const Node& read = nodes_.at(input.node);
    if ((read.margin > 0 && read.margin_border != reach.border) ||
        (read.kept == Node::Kept::made && read.margin < reach.margin))
        input.node = add_copy({*read.plane(), input.node}).node;
    Node& node = nodes_[input.node];
    node.margin = std::max(node.margin, reach.margin);
    node.margin_border = reach.border;
}

Surroundings& Graph::surroundings() const {
    static Surroundings none;
    return surroundings_ ? *surroundings_ : none;
}

Plane Graph::picture(const std::string& text) {
    if (!text.starts_with('@')) {
        if (!files_.contains(text))
            files_.emplace(text, surroundings().open(*this, text));
        return files_.at(text);
    }
    const auto found = names_.find(text.substr(1));
    if (found == names_.end())
        throw Error(Fault::usage, "there is no picture {}", quote(text));
    return found->second;
}

void Graph::tag(const Plane& plane, Colours colours) {
    nodes_.at(plane.node).colours = std::make_shared<const Colours>(std::move(colours));
}

const Graph::Colours& Graph::colours_of(const Plane& plane) const {
    static const Colours untagged;
    const auto& colours = nodes_.at(plane.node).colours;
    return colours ? *colours : untagged;
}

Plane Graph::add_source(const Extent& extent) {
    return add({.call = Source{sources_++}, .output = extent});
}

void Graph::add_sink(const Plane& plane) {
    add({.call = Sink{sinks_++}, .inputs = {{"in", plane}}, .output = plane});
}

void Graph::add_sink(const Array& array, ArraySink sink) {
    add_array({.call = std::move(sink), .inputs = {{"in", array}}, .output = array});
}

Plane Graph::add(Pass pass) {
    const Extent extent = std::get<Extent>(pass.output);
    const Placement placement = pass.inputs.empty() ? Placement() : pass.inputs[0].placement;
    const Meaning meaning =
        pass.inputs.empty() || !extent.format.is_float() ? Meaning::shades : pass.inputs[0].meaning;
    return {extent, add_node(std::move(pass)), placement, {}, meaning};
}

Array Graph::add_array(Pass pass) {
    const ArrayExtent extent = std::get<ArrayExtent>(pass.output);
    return {extent, add_node(std::move(pass))};
}

Plane Graph::add_copy(const Plane& in) {
    const Extent bytes = in.with({in.format.pixel_bytes(), Sample::u8});
    return add({.call = block_call("engine/copy", bytes), .inputs = {{"in", in}}, .output = in});
}

Plane Graph::add_conversion(const Plane& in, Sample sample, bool raw) {
    if (in.format.sample == sample)
        return in;
    if (const Plane floats =
            sample == Sample::f32 ? unrounded(in, raw ? Unit::own : Unit::white) : in;
        floats.format.sample == sample)
        return floats;
    KernelCall call = vector_call("engine/convert", in, light_rows());
    call.defines.push_back(fmt::format("OUT_TYPE={}", sample_macro(sample)));
    call.define_if(raw, "RAW");
    Plane result = add({.call = call, .inputs = {{"in", in}}, .output = in.with_sample(sample)});
    if (raw && result.format.is_float())
        result.meaning = Meaning::counts;
    return result;
}

Plane Graph::unrounded(const Plane& plane, Unit unit) {
    const auto* external = std::get_if<ExternalCall>(&nodes_.at(plane.node).call);
    // The work is held here, since adding a node moves the others.
    const auto work = external ? external->work : nullptr;
    return work ? work->unrounded(*this, unit).value_or(plane) : plane;
}

Plane Graph::add_point_pass(std::string name, const Plane& in, int out_channels,
                            std::vector<Constant> constants) {
    return add({.call = run_call(std::move(name), in, out_channels, light_rows()),
                .inputs = {{"in", in}},
                .constants = std::move(constants),
                .output = in.with_channels(out_channels)});
}

Bytes Graph::wait_for(const Array& result, const std::vector<Plane>& kept) {
    if (waits_++ < foretold_.size()) {
        add_sink(result, {[](const ArraySink::Fetch&) {}});
        return foretold_[waits_ - 1];
    }
    std::vector<bool> is_named(nodes_.size());
    is_named[result.node] = true;
    for (const Plane& plane : kept)
        is_named[plane.node] = true;
    std::vector<bool> is_needed = is_named;
    for (std::size_t id = nodes_.size(); id-- > 0;) {
        Node& node = nodes_[id];
        if (!is_needed[id] || node.kept == Node::Kept::made)
            continue;
        if (is_named[id] || std::holds_alternative<Source>(node.call))
            node.kept = Node::Kept::wanted;
        for (const Input& input : node.inputs)
            is_needed[input.node] = true;
    }
    Bytes bytes = evaluator_ ? evaluator_(*this, result) : Bytes(result.bytes());
    for (Node& node : nodes_)
        if (node.kept == Node::Kept::wanted)
            node.kept = Node::Kept::made;
    return bytes;
}

KernelCall Graph::block_call(std::string name, const Extent& extent, int rows) const {
    return {std::move(name), format_defines(extent.format), extent.row_samples(),
            tuned(Tile{cpu_columns, rows},
                  Tile{extent.format.is_float() ? gpu_vector : gpu_block, rows, gpu_group})};
}

KernelCall Graph::vector_call(std::string name, const Extent& extent, int rows) const {
    KernelCall call = block_call(std::move(name), extent, rows);
    call.tile.columns = tuned(cpu_columns, gpu_vector);
    return call;
}

KernelCall Graph::run_call(std::string name, const Extent& extent, int out_channels,
                           int rows) const {
    KernelCall call = vector_call(std::move(name), extent, rows);
    call.columns = extent.width;
    call.define("OUT_CHANNELS", out_channels);
    return call;
}

KernelCall Graph::pixel_call(std::string name, const Extent& extent) const {
    return {std::move(name), format_defines(extent.format), extent.width,
            tuned(Tile{cpu_columns, 1}, Tile{1, 1, gpu_group})};
}

} // namespace clfilter
