#include "graph/footprint.hpp"

#include "base/sizes.hpp"
#include "graph/plane_layout.hpp"
#include "graph/schedule.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// A CPU's strips should stay in its cache from decoder to encoder, but each launch wakes all of
/// the driver's threads, so many cores want fewer strips. A GPU's should be long enough to fill the
/// chip and to outweigh the fixed cost of a transfer.
std::size_t strip_bytes(const DeviceTraits& device) {
    constexpr int most = 4;
    return (device.is_gpu ? most : std::clamp(device.compute_units / 4, 1, most)) * mebibyte;
}

/// A vector that grows has room for up to three times its tasks at the moment when it moves.
constexpr std::size_t task_bytes = 3 * sizeof(Schedule::Task);

/// The least that the schedule itself takes, found without making it.
std::size_t least_schedule_bytes(const Graph& graph, int strip_rows) {
    std::size_t tasks = 0;
    for (const Pass& pass : graph.nodes())
        tasks += pass.runs_at_once() ? 1 : pass.height() / strip_rows;
    return tasks * task_bytes;
}

/// What work on the host copies there, and frees again.
std::size_t host_call_bytes(const Graph& graph, const Pass& pass) {
    // It works on one table at a time, in a few copies of 8 bytes a number.
    const ArrayExtent& output = std::get<ArrayExtent>(pass.output);
    std::size_t bytes = output.bytes() + 32 * std::min<std::size_t>(output.count, 65536);
    for (const Input& input : pass.inputs)
        bytes += std::get<ArrayExtent>(graph.nodes()[input.node].output).bytes();
    return bytes;
}

} // namespace

int preferred_strip_rows(const Graph& graph, const DeviceTraits& device) {
    // Where the device codes at both ends, no transfer waits for a strip.
    const bool streams = std::ranges::any_of(graph.nodes(), [](const Pass& pass) {
        return std::holds_alternative<Source>(pass.call) || std::holds_alternative<Sink>(pass.call);
    });
    return natural_strip_rows(graph, strip_bytes(device) * (device.is_gpu && !streams ? 8 : 1));
}

Footprint footprint_of(const Graph& graph, int strip_rows, const DeviceTraits& device) {
    const Schedule schedule = make_schedule(graph, strip_rows);
    Footprint total{.host = graph.held_bytes() + schedule.tasks.size() * task_bytes};
    std::size_t staging = mebibyte; // Arrays move in pieces of this size.
    std::size_t passing = 0;        // The most that any one pass copies to the host.
    for (std::size_t id = 0; id < graph.nodes().size(); ++id) {
        const Graph::Node& node = graph.nodes()[id];
        // What it has fetched, and up to twice that as it is passed on.
        if (std::holds_alternative<ArraySink>(node.call))
            passing = std::max(passing, 3 * ArraySink::largest_fetch);
        if (schedule.capacities[id] == 0)
            continue;
        if (node.plane()) {
            const PlaneLayout layout(node, schedule.capacities[id]);
            total.device += layout.bytes();
            staging = std::max(staging, layout.staging_bytes());
        } else {
            total.device += std::get<ArrayExtent>(node.output).bytes();
        }
        for (const Constant& constant : node.constants) {
            if (const auto* table = std::get_if<Table>(&constant.value)) {
                total.device += table->bytes();
                passing = std::max(passing, device.shares_host_memory ? 0 : table->bytes());
            }
        }
        if (std::holds_alternative<HostCall>(node.call))
            passing = std::max(passing, host_call_bytes(graph, node));
        if (const auto* external = std::get_if<ExternalCall>(&node.call))
            total = total + external->work->footprint(strip_rows, device);
    }
    total.host += passing + (device.shares_host_memory ? total.device : staging);
    return total;
}

Strips fit_strips(const Graph& graph, const DeviceTraits& device, const Footprint& room) {
    Strips least{preferred_strip_rows(graph, device)};
    least.footprint = footprint_of(graph, least.rows, device);
    for (int rows = least.rows / 2;
         rows > 0 && !least.footprint.fits(room) && least_schedule_bytes(graph, rows) <= room.host;
         rows /= 2) {
        const Footprint footprint = footprint_of(graph, rows, device);
        if (footprint.fits(room) ||
            footprint.host + footprint.device < least.footprint.host + least.footprint.device)
            least = {rows, footprint};
    }
    return least;
}

} // namespace clfilter
