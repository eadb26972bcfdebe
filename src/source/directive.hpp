#pragma once

#include "source/source_file.hpp"

#include <span>

namespace clfilter {

/// A logical line of source, as the preprocessor sees it.
struct Directive {
    std::string name;     ///< Such as "include"; empty if the line is no directive.
    std::string argument; ///< The rest, trimmed, with comments blanked.
    bool blank = false;   ///< The line has no code at all.
    int lines = 1;        ///< How many lines of the file it spans.

    [[nodiscard]] bool opens_conditional() const { return name.starts_with("if"); }
    [[nodiscard]] bool switches_branch() const {
        return name == "else" || name.starts_with("elif");
    }
    /// The identifier that the argument begins with.
    [[nodiscard]] std::string first_word() const;
};

/// Reads the logical line that begins `lines`.
Directive read_directive(std::span<const SourceLine> lines);
/// The same for the code of a logical line, or of its beginning.
Directive parse_directive(std::string_view code);

/// How many conditionals deep in an `#if 0` block the line after `directive` is.
int dead_depth_after(const Directive& directive, int dead_depth);

constexpr bool is_word_char(char32_t c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

} // namespace clfilter
