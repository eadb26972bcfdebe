#pragma once

#include "library/arrays.hpp"
#include "runtime/job.hpp"

namespace clfilter {

/// Runs a job of one input into `target` or, if there is none, into the array that it returns. The
/// target may be the input.
OwnedArray run_into_array(Runtime& runtime, Job job, const std::optional<ArrayView>& target,
                          const Call& call);

} // namespace clfilter
