#pragma once

#include "source/program_text.hpp"

namespace clfilter {

/// One error or warning of a compiler, placed in the user's files.
struct LogEntry {
    std::optional<int> file; ///< An index into the program's files; nothing if no place is given.
    Diagnostic diagnostic;
};

/// Reads a driver's build log. Drivers differ in layout, order, notes and whether they honour
/// `#line`; the result is in source order and has none of those differences.
std::vector<LogEntry> parse_build_log(std::string_view log, const ProgramText& program);

/// Each entry as `file:line:column`, with the user's own line and a caret. An error that
/// beginners meet gets a hint, the first time that it appears.
std::string render_build_log(const std::vector<LogEntry>& entries, const ProgramText& program);

/// The line of a message that tells most: the compiler's first error, or else the first.
std::string gist_of(std::string_view message);

} // namespace clfilter
