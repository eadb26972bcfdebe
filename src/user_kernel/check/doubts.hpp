#pragma once

#include "user_kernel/infer/probe.hpp"

namespace clfilter {

/// What speaks against the picture of a bound kernel. Each text names the option to try.
struct Opinion {
    std::string refusal; ///< Empty unless it must not run.
    /// Warnings about what `check_kernel` looks into itself, and about the rest.
    std::vector<std::string> faults;
    std::vector<std::string> doubts;
    std::vector<std::string> doubts_of_shades; ///< They say nothing of a picture of floats.
};

/// Runs the kernel under the candidate `words` on small pictures, inside guard bands.
Opinion judge_binding(Executor& executor, Binder& binder, const Words& words,
                      const FatalStages& fatal);

/// The stage while it runs so, followed by `UserKernel::guess`.
inline constexpr std::string_view trial_stage = "trial";

} // namespace clfilter
