#pragma once

#include "engine/shared/gatherer.hpp"
#include "engine/shared/script.hpp"

namespace clfilter {

/// A queue and a block of the device's memory, in which scripts run together: one upload brings
/// them all in, and those that call the same kernel share its launch. One thread may use it at a
/// time.
class Lane {
public:
    static constexpr std::size_t usual_window = std::size_t{4} << 20;

    /// Its block grows beyond `most_bytes` only as far as the scripts of one run need. A run passes
    /// through `window` bytes of pinned memory, and takes as many on the device, beside the block.
    Lane(Engine& engine, const Call& call, std::size_t most_bytes,
         std::size_t window = usual_window)
        : executor_(engine, call), window_(window), most_bytes_(most_bytes) {}

    /// Fills the scripts' downloads, and returns the number of launches that it took. `loaded` is
    /// null, or a window that has their uploads, one after another. Their downloads may then hold
    /// it.
    int run(std::span<Script* const> scripts, const Mapping& loaded = nullptr);

    static Mapping take_window(Engine& engine, std::size_t size);
    /// At least what a script takes of a block.
    static std::size_t bytes_for(const ScriptLayout& layout);

private:
    Executor executor_;
    std::size_t window_;
    Gatherer gatherer_{executor_, window_};
    std::size_t most_bytes_;
    Buffer block_;
};

} // namespace clfilter
