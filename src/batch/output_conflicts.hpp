#pragma once

#include "batch/output_plan.hpp"

namespace clfilter {

/// A usage Error if two outputs would share a name, or one would replace a file that is read. The
/// results of a run that is being resumed beside its inputs are marked as existing instead.
void settle_conflicts(std::vector<Entry>& entries, const Destination& destination,
                      const FoldsCase& folds, const ChainFiles& chain);

/// Whether `path` is "-", or another name under which standard output is written to.
bool is_standard_output(const std::string& path);

/// Whether both names lead to one regular file.
bool is_same_file(const std::string& input, const std::string& output);

} // namespace clfilter
