#pragma once

#include "runtime/job.hpp"

namespace clfilter {

/// Runs the chain into small pictures in a scratch folder, as a job of its own, and puts them on
/// one sheet. A file that fails is left out, and the result is then false.
bool run_sheet(Runtime& runtime, const Job& job, const ChainRequest& given,
               const std::vector<Entry>& entries, const Call& call, const JobListener& listener);

} // namespace clfilter
