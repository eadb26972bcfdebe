#pragma once

#include "user_kernel/check/trial.hpp"

namespace clfilter {

/// How a kernel moves through the memory of its output as it moves through that of its input. No
/// guess of a pad or of a size enters it, so it holds under a binding that has them wrong.
struct Pace {
    /// Pixels of the output for each of the input: 1/4 for half the size, and w/(w+2) for a pad
    /// of 1.
    double ratio = 1;
    int width = 0;   ///< The w of that.
    double lead = 0; ///< The rows by which a change shows above its own, if `ratio` is 1.
};

/// Nothing if it does not respond. One that `overruns` its output gets a far larger one.
std::optional<Pace> measure_pace(Executor& executor, const Binding& binding, bool overruns);

} // namespace clfilter
