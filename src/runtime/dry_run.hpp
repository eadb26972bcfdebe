#pragma once

#include "runtime/job.hpp"
#include "runtime/running_job.hpp"

namespace clfilter {

/// Tells `listener` what the job would write, and touches nothing. False if a file cannot be read.
/// `running` needs no resources.
bool dry_run(const RunningJob& running, const Job& job, const ChainFiles& chain,
             const std::vector<Entry>& entries, BatchListener& listener);

/// The results that a file makes, by its headers. It must be no pipe.
int count_pages(const JobSettings& settings, const Entry& entry);

} // namespace clfilter
