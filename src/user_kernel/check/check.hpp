#pragma once

#include "user_kernel/run/binding.hpp"

namespace clfilter {

struct Finding {
    Severity severity = Severity::error;
    std::string message;
};

struct KernelCheck {
    std::vector<Finding> findings;
    bool has_guard = false; ///< It has a sound bounds guard.
};

/// Runs a kernel inside guard bands on small pictures, wide and tall, and on `own` if that is not
/// null. A simulator looks for faults itself, so there the kernel runs only once on each.
KernelCheck check_kernel(Executor& executor, const Binding& binding, const Image* own);

} // namespace clfilter
