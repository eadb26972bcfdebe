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

    /// Its block grows beyond `most_bytes` only as far as the scripts of one run need. Everything
    /// passes through `window` bytes of pinned memory. It has as many again to lend out, and as
    /// many on the device, beside its block.
    Lane(Engine& engine, const Call& call, std::size_t most_bytes,
         std::size_t window = usual_window)
        : executor_(engine, call), window_(window), most_bytes_(most_bytes) {
        executor_.transfer().draw_on(engine.pinned());
    }

    /// Fills the scripts' downloads, and returns the number of launches that it took.
    int run(std::span<Script* const> scripts);

    /// At least what a script takes of a block.
    static std::size_t bytes_for(const ScriptLayout& layout);
    /// What it takes of the pinned memory for results whose sizes are known beforehand.
    static std::size_t least_download(Script& script);

private:
    Executor executor_;
    std::size_t window_;
    Gatherer gatherer_{executor_, window_};
    std::size_t most_bytes_;
    Buffer block_;
};

} // namespace clfilter
