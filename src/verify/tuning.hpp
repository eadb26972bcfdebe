#pragma once

#include "engine/bench.hpp"
#include "filters/recipe.hpp"
#include "image/measure/tolerance.hpp"
#include "runtime/runtime.hpp"
#include "source/program_text.hpp"
#include "user_kernel/run/bound_launch.hpp"

namespace clfilter {

/// A macro, an argument or an `@` option, and the values to try for it.
struct Knob {
    std::string name;
    std::vector<std::string> values;
};

struct TuningRequest {
    std::vector<FilterText> chain;
    std::size_t step = 0; ///< The kernel of `chain` that is tuned.
    std::vector<Knob> knobs;
    Tolerance tolerance;
    SourceOptions source;
    RunOptions run;
    double timeout = 60;
    /// If set, the chain is one kernel, and this is its launch in place of a picture.
    std::optional<LaunchRequest> launch;
};

/// One setting of all knobs, and how it has fared.
struct Variant {
    enum class Status { timed, wrong, failed };

    std::string settings; ///< Such as "TILE=32 @local=32x8". Empty for the kernel as it was given.
    std::string kernel;
    SourceOptions source;
    Status status = Status::failed;
    std::string cause; ///< Unless it was timed.
    PassTime time;     ///< Of the kernel's own launches.
    std::size_t pass = 0;
};

struct Tuning {
    std::string device;
    /// The timed ones first, from the fastest.
    std::vector<Variant> variants;
    /// The settings of the one whose pictures the others had to give, which is the first that ran.
    std::string reference;
    std::size_t winner = 0;
    double speedup = 1; ///< The winner's over the reference, with both in turns in one run.
};

constexpr std::size_t most_variants = 500;

/// Runs each variant in processes of its own, checks its pictures, and times it on `picture`. An
/// Error if none runs. Without an `@local` it also tries usual work-groups.
Tuning tune_kernel(Runtime& runtime, const TuningRequest& request, const Image& picture,
                   const Call& call);

} // namespace clfilter
