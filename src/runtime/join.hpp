#pragma once

#include "runtime/file_job.hpp"

namespace clfilter {

/// Writes the results of all wanted entries, in their order, as the pages of their one output.
/// The listener hears of them once that is in place. Any failure is an Error, and then nothing is
/// written; `failed` is first told which entry it is about.
void join_files(const RunningJob& job, const std::vector<Entry>& entries, BatchListener& listener,
                const std::function<void(const Entry&, const FileOutcome&)>& failed);

} // namespace clfilter
