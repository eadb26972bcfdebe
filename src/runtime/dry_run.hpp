#pragma once

#include "runtime/job.hpp"

namespace clfilter {

/// Tells `listener` what the job would write, and touches nothing. False if a file cannot be read.
/// `journals` is null unless the job is in place.
bool dry_run(const Job& job, const ChainFiles& chain, const std::vector<Entry>& entries,
             Journals* journals, BatchListener& listener);

} // namespace clfilter
