#pragma once

#include "user_kernel/infer/probe.hpp"

namespace clfilter {

/// How a binding has stood its trial. With nothing in it, the binding is proved.
struct Opinion {
    std::string refusal; ///< Empty unless the kernel must not run.
    /// Warnings about what `check_kernel` looks into itself. Each names the option to try.
    std::vector<std::string> faults;
    std::vector<Assumption> assumptions;
    bool varies = false; ///< Equal runs gave different results, so another trial might too.
};

/// Runs the kernel under `choice` on small pictures, inside guard bands, and measures what it does.
Opinion prove_binding(Executor& executor, Binder& binder, const Choice& choice,
                      const FatalStages& fatal);

/// The stage while it runs so, followed by `UserKernel::guess`.
inline constexpr std::string_view trial_stage = "trial";

} // namespace clfilter
