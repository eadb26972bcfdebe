#pragma once

#include "user_kernel/run/staged_launch.hpp"

namespace clfilter {

struct RunResult {
    std::vector<Bytes> memory; ///< By argument: what each that can be written holds afterwards.
    std::optional<Overrun> overrun;
};

/// Runs a launch once, between bands that are zeros unless `fill` is given.
RunResult run_once(Executor& executor, const EntryPoint& entry, const UserLaunch& launch,
                   const StagedLaunch::BandFill& fill = {});

/// Runs it between bands of noise, in which even a stray zero shows.
std::optional<Overrun> find_overrun(Executor& executor, const EntryPoint& entry,
                                    const UserLaunch& launch);

/// What a kernel does outside its buffers.
struct MemoryFaults {
    std::optional<Overrun> overrun;
    /// The bands whose content changes the result: an argument and a side each.
    std::vector<std::pair<int, Side>> reads;
    bool varies = false; ///< Equal runs gave different results.

    /// A sentence for each write or read outside.
    [[nodiscard]] std::vector<std::string> describe(const EntryPoint& entry,
                                                    const UserLaunch& launch) const;
};

/// Repeats the run that gave `first` between other bands.
MemoryFaults find_memory_faults(Executor& executor, const EntryPoint& entry,
                                const UserLaunch& launch, const RunResult& first);

} // namespace clfilter
