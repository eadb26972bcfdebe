#pragma once

#include "source/directive.hpp"

#include <optional>

namespace clfilter {

/// What keeps a header from being compiled twice.
struct Guard {
    std::string macro; ///< Empty if nothing does.
    bool is_pragma = false;
};

/// `file` is a number that no other file of the program has.
Guard find_guard(std::span<const SourceLine> lines, int file);

/// The file name in `"name"` or `<name>`, with the sanitizer's escapes undone.
std::optional<std::string> header_name(std::string_view argument);

} // namespace clfilter
