#pragma once

#include "runtime/job.hpp"
#include "runtime/running_job.hpp"

namespace clfilter {

/// Tells `listener` what the job would write, and touches nothing. False if a file cannot be read.
/// `running` needs no resources.
bool dry_run(const RunningJob& running, const Job& job, const ChainFiles& chain,
             const std::vector<Entry>& entries, BatchListener& listener);

} // namespace clfilter
