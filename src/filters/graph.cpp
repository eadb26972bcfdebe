#include "filters/graph.hpp"

#include <fmt/core.h>

namespace clfilter {
namespace {

/// A CPU item sweeps a row, in order, so that the prefetcher keeps up. Only very long rows are
/// divided, which lets a wide and flat image use all cores.
constexpr int cpu_run = 32768;
/// A GPU item loads 16 bytes at once, and a warp of them reads one stretch of a row.
constexpr int gpu_block = 16;
constexpr std::array gpu_group{128, 1};

std::vector<std::string> format_defines(PixelFormat format) {
    return {fmt::format("CHANNELS={}", format.channels), fmt::format("DEPTH={}", format.depth)};
}

} // namespace

PlaneId Graph::add(Pass pass) {
    passes_.push_back(std::move(pass));
    return last();
}

BuiltinCall Graph::block_call(std::string name, const Extent& extent, int rows) const {
    return {std::move(name), format_defines(extent.format), extent.row_samples(),
            tuned(Tile{cpu_run, rows}, Tile{gpu_block, rows, gpu_group})};
}

BuiltinCall Graph::pixel_call(std::string name, const Extent& extent) const {
    return {std::move(name), format_defines(extent.format), extent.width,
            tuned(Tile{cpu_run, 1}, Tile{1, 1, gpu_group})};
}

} // namespace clfilter
