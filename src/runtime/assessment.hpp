#pragma once

#include "batch/listing.hpp"
#include "runtime/runtime.hpp"
#include "user_kernel/run/kernel_request.hpp"

namespace clfilter {

/// Gives the kernel its assessment: the cached one, or one that workers make. If it crashes or
/// hangs under one guess at its binding, the next worker leaves that guess out. One that is
/// refused may be written for one size, so it is also tried at that of the file `picture`, if there
/// is one.
void settle_kernel(Runtime& runtime, KernelRequest& kernel, double timeout, const Call& call,
                   const Entry& picture = {});

// Its requests.

struct RecallKernel {
    using Reply = std::optional<KernelRequest::Assessment>;
    static constexpr bool keeps_worker = true;

    KernelRequest kernel;

    Reply serve(Runtime& runtime, const Call& call) const {
        return kernel.recall(runtime.device(call).engine, call.reporter);
    }
};

struct AssessKernel {
    using Reply = KernelRequest::Assessment;

    KernelRequest kernel;
    FatalStages fatal;

    Reply serve(Runtime& runtime, const Call& call) const {
        Executor executor(runtime.device(call).engine, call);
        return kernel.assess(executor, fatal);
    }
};

} // namespace clfilter
