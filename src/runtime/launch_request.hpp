#pragma once

#include "runtime/runtime.hpp"
#include "user_kernel/run/plain_launch.hpp"

namespace clfilter {

/// A request for `run_plain_launch`.
struct LaunchKernel {
    using Reply = std::pair<std::string, LaunchResult>; ///< With the device's name.

    KernelSource source;
    LaunchRequest launch;
    bool is_test = false;

    Reply serve(Runtime& runtime, const Call& call) const {
        Executor executor(runtime.device(call).engine, call);
        return {executor.engine().device().name,
                run_plain_launch(executor, source, launch, is_test)};
    }
};

} // namespace clfilter
