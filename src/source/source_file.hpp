#pragma once

#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace clfilter {

struct SourceLine {
    std::string original; ///< As the user wrote it, in UTF-8.
    std::string ascii;    ///< What the compiler gets.
    /// `ascii` with the comments blanked and any line continuation taken off.
    std::string code;
    /// For each character of `ascii`, the index of the character of `original` that it came from.
    /// Empty if they correspond one to one.
    std::vector<int> origins;
    /// The logical line goes on: this one ends in a continuation or inside a block comment.
    bool continues = false;
};

enum class Severity { warning, error };

/// A place in a file, counted in lines and characters from 1.
struct Position {
    int line = 0;
    int column = 0;
};

struct Diagnostic {
    Severity severity = Severity::error;
    Position position;
    std::string message;
};

/// Spells non-ASCII letters in ASCII and back, one letter at a time, so that token pasting agrees.
class Renaming {
public:
    /// `rank` tells apart spellings, for when a source already holds names of the first one's form.
    Renaming() : Renaming(0) {}
    explicit Renaming(int rank) : prefix_("_" + std::string(rank + 1, 'u')) {}

    [[nodiscard]] std::string spell(char32_t letter) const;
    /// `text` with each spelled letter as the user wrote it.
    [[nodiscard]] std::string restore(std::string_view text) const;
    static auto fields(auto& self) { return std::tie(self.prefix_); }

private:
    std::string prefix_;
};

/// A source file in pure ASCII, line for line, with the way back to what the user wrote.
struct SourceFile {
    std::string path;
    std::vector<SourceLine> lines; ///< The last has no line end, and is usually empty.
    std::vector<Diagnostic> diagnostics;
    bool has_renamed = false;

    [[nodiscard]] std::string ascii() const;
    [[nodiscard]] bool has_errors() const;
    /// A kernel Error with all the diagnostics, if any of them is an error.
    void require_no_errors() const;
    /// Where the character at `in_ascii` was in the user's text.
    [[nodiscard]] Position original_position(Position in_ascii) const;
    /// "path:line:column: error: message", then the user's line and a caret, each with a line end.
    [[nodiscard]] std::string render(const Diagnostic& diagnostic) const;
    [[nodiscard]] std::string render_diagnostics() const;
};

bool has_renamed(std::span<const SourceFile> files);
/// The lowest rank of a Renaming under which nothing that `files` hold looks like a spelled letter.
/// It is 0 if they have no letter to rename.
int unused_rank(std::span<const SourceFile> files);

} // namespace clfilter
