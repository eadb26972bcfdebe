#pragma once

#include "batch/listing.hpp"
#include "codec/codec.hpp"
#include "frontend/option.hpp"
#include "runtime/coders.hpp"

// The options of the commands that read image files.

namespace clfilter {

/// --page, --lenient, --max-memory and --max-pixels
Options read_options(ReadOptions& target);
/// --nodata, --labels, --axes, --select and --no-turn
Options meaning_options(ReadOptions& target);
/// For the value of --axes or --out-axes.
std::string axes_value(const std::string& text);
/// A usage Error if these contradict each other.
void check_read_options(const ReadOptions& options);
/// -r, --files-from, -0, --include and --shard
Options selection_options(Selection& target);
Option codec_option(std::optional<Site>& target);
int default_jobs();
Option jobs_option(int& target);

/// Gives `selection` its operands. A usage Error if it is then empty.
void select_paths(Selection& selection, const std::vector<std::string>& operands);

/// For an option's `take`: "512M", "1.5GiB" or plain bytes. The units are powers of 1024.
std::size_t bytes_value(const std::string& text);

} // namespace clfilter
