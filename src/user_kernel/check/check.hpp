#pragma once

#include "user_kernel/run/binding.hpp"

namespace clfilter {

struct Finding {
    Severity severity = Severity::error;
    std::string message;
};

/// Runs a kernel on a small wide and a small tall picture, inside guard bands. A simulator looks
/// for faults itself, so there the kernel only runs once.
std::vector<Finding> check_kernel(Executor& executor, const Binding& binding);

} // namespace clfilter
