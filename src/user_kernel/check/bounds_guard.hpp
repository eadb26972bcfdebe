#pragma once

#include "user_kernel/run/binding.hpp"

namespace clfilter {

/// How a kernel bears the ids that a host adds when it rounds the range up to whole work-groups.
struct BoundsGuard {
    enum class Kind {
        untested, ///< It writes to an image, faults under its own range, or is too large to test.
        sound,
        missing,
        wrong, ///< It stops some of those ids, and lets others do harm.
    };

    Kind kind = Kind::untested;
    std::string message; ///< For a guard that is missing or wrong.
};

BoundsGuard test_bounds_guard(Executor& executor, const Binding& binding);

} // namespace clfilter
