#pragma once

#include "engine/bench.hpp"
#include "image/measure/tolerance.hpp"
#include "runtime/chain_request.hpp"
#include "user_kernel/run/bound_launch.hpp"

namespace clfilter {

// Requests that time settled chains.

struct TimeChains {
    struct Reply {
        std::string device;
        Shape shape = Shape::cpu;
        std::vector<BenchResult> results; ///< For each chain.
    };

    std::vector<ChainRequest> chains;
    Image picture;
    RunOptions run;

    Reply serve(Runtime& runtime, const Call& call) const;
};

/// What the process of one variant finds.
struct Measurement {
    std::string device;
    std::string mismatch;
    PassTime time;
    std::vector<Image> results; ///< Only if it is to be the reference.
    std::size_t pass = 0;       ///< Where the kernel is among the passes of its chain.
    int dimensions = 0;
    bool has_own_group = false; ///< Its source says which work-group it needs.
};

/// Checks a chain's pictures and those of one of its kernels, and times that if they are right.
struct MeasureKernel {
    using Reply = Measurement;

    ChainRequest chain;
    std::size_t kernel = 0; ///< Among the users' kernels.
    Image picture;
    RunOptions run;
    Tolerance tolerance;
    std::vector<Image> expected; ///< Empty if it is to be the reference.

    Reply serve(Runtime& runtime, const Call& call) const;
};

struct SpelledLaunch {
    KernelSource source;
    LaunchRequest launch;
};

/// Times the launches of cases in turns, each run from the memory that its case begins with.
struct TimeLaunches {
    using Reply = TimeChains::Reply;

    std::vector<SpelledLaunch> launches;

    Reply serve(Runtime& runtime, const Call& call) const;
};

/// Checks a case's launch, and times it if it is right.
struct MeasureLaunch {
    using Reply = Measurement;

    SpelledLaunch spelled;

    Reply serve(Runtime& runtime, const Call& call) const;
};

} // namespace clfilter
