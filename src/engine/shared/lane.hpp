#pragma once

#include "engine/shared/gatherer.hpp"
#include "engine/shared/script.hpp"

namespace clfilter {

/// A queue and a block of the device's memory, in which scripts run together: one upload brings
/// them all in, and those that call the same kernel share its launch. One thread may use it at a
/// time.
class Lane {
public:
    /// The pinned memory through which everything passes. It has as much on the device, beside its
    /// block.
    static constexpr std::size_t staging_bytes = std::size_t{4} << 20;

    /// Its block grows beyond `most_bytes` only as far as the scripts of one run need.
    Lane(Engine& engine, const Call& call, std::size_t most_bytes)
        : executor_(engine, call), most_bytes_(most_bytes) {}

    /// Fills the scripts' downloads, and returns the number of launches that it took.
    int run(std::span<Script* const> scripts);

    /// At least what a script takes of a block.
    static std::size_t bytes_for(const ScriptLayout& layout);

private:
    Executor executor_;
    Gatherer gatherer_{executor_, staging_bytes};
    std::size_t most_bytes_;
    Buffer block_;
};

} // namespace clfilter
