#pragma once

#include <string>
#include <vector>

namespace clfilter {

/// The names in the file `path`, or on standard input for "-": one a line, or ended by NULs.
/// CRLF, blank lines and a byte-order mark, of UTF-8 or UTF-16, are accepted. Blanks around a
/// line are dropped unless a file has them. Nothing else in a name is special. Failures are usage
/// Errors.
std::vector<std::string> read_file_list(const std::string& path, bool nul_ended);

} // namespace clfilter
