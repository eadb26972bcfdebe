#pragma once

#include "user_kernel/check/dependence.hpp"
#include "user_kernel/infer/probe.hpp"

namespace clfilter {

/// The guesses of a binding that no measurement of places can settle, and that would give another
/// picture if they were wrong: the order of the colours, the scale, the sampler,
/// alpha, and what the output starts as.
std::vector<Assumption> other_readings(Executor& executor, Binder& binder, const Words& words,
                                       const Dependence& dependence, const Coverage& cover);

/// The work-group's size, if the picture depends on it and nothing says what it is.
std::optional<Assumption> other_groups(Executor& executor, Binder& binder, const Words& words,
                                       const FatalStages& fatal);

} // namespace clfilter
