#pragma once

#include "batch/listing.hpp"
#include "cli/option.hpp"
#include "codec/codec.hpp"

// The options of the commands that read image files.

namespace clfilter {

/// --page, --lenient, --max-memory and --max-pixels
Options read_options(ReadOptions& target);
Option nodata_option(NoData& target);
/// -r, --files-from, -0, --include and --shard
Options selection_options(Selection& target);
int default_jobs();
Option jobs_option(int& target);

/// Gives `selection` its operands. A usage Error if it is then empty.
void select_paths(Selection& selection, const std::vector<std::string>& operands);

} // namespace clfilter
