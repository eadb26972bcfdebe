#pragma once

#include "base/os/filesystem.hpp"

#include <string>
#include <string_view>
#include <vector>

// Paths as users type them. On Windows they may have backslashes and a drive's letter.

namespace clfilter {

/// Where the last name begins, behind its folder.
std::size_t name_start(std::string_view path);
/// Whether it is written as a folder: nothing follows its last slash or its drive.
bool ends_as_folder(std::string_view path);
/// With slashes between its names.
std::string with_slashes(std::string path);
/// The same, and ready for a name to follow.
std::string as_prefix(std::string folder);

/// The parts between colons, where a drive's colon stays in its path.
std::vector<std::string_view> split_at_colons(std::string_view text);

/// Whether a listing of its folder leaves it out, by its name or by a mark of the system's.
bool is_hidden(const fs::directory_entry& entry);

/// Where the shell leaves that to programs, each word with wildcards is replaced by the paths that
/// match it. One that matches nothing is a file Error, unless it may be a setting.
std::vector<std::string> expand_wildcards(std::vector<std::string> words);

} // namespace clfilter
