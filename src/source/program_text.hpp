#pragma once

#include "source/source_file.hpp"

#include <functional>
#include <map>
#include <optional>

namespace clfilter {

/// Sources held in memory, by path.
using SourceTree = std::map<std::string, std::string_view>;

struct SourceOptions {
    std::vector<std::string> include_folders; ///< As `-I`.
    std::vector<std::string> defines;         ///< As `-D`: "NAME" or "NAME=VALUE".
    /// The same, but the source's own `#define` of such a name is left out.
    std::vector<std::string> redefines;
    std::vector<std::string> build_options; ///< For the compiler.
    std::string encoding;                   ///< Empty to detect it.
    const SourceTree* tree = nullptr;       ///< If set, it is read in place of the file system.
    /// The tree needs no sanitizing: it is ASCII, with only line comments, and no // in a literal.
    bool is_plain = false;
    std::string prelude; ///< The path of a file that is compiled ahead of the source.
    std::optional<std::string> content; ///< If set, the source itself is this, and no file.
    /// If set, it is told each path that the result depends on, before that is opened. Some of them
    /// may not exist.
    std::function<void(const std::string&)> on_path;

    void notice(const std::string& path) const {
        if (on_path)
            on_path(path);
    }
};

/// A user's program as the compiler gets it: one ASCII text, with each include sanitized and put
/// in place. The driver opens no file, so nothing reaches it unsanitized, and the text alone
/// decides what is built.
struct ProgramText {
    struct Origin {
        int file = 0;
        int line = 0;

        friend bool operator==(Origin, Origin) = default;
    };

    std::string text;
    std::vector<SourceFile> files; ///< The user's own file first.
    std::vector<Origin> origins;   ///< For each line of `text`.
    Renaming renaming;
    bool is_cuda = false; ///< Its files have been translated.

    /// The index of the file that has this name in the `#line` directives.
    [[nodiscard]] std::optional<int> file_named(std::string_view name) const;

    /// The sanitizer's warnings, ready to print.
    [[nodiscard]] std::string warnings() const;
    /// `text` with the user's spelling of whatever was renamed.
    [[nodiscard]] std::string restore(std::string_view ascii) const;
};

/// Reads the kernel source at `path`. A kernel Error if it or an include cannot be sanitized.
///
/// Conditionals are the compiler's business, so an include that cannot be found becomes an `#error`
/// that matters only if its line is reached.
///
/// A `.cu` file is CUDA, of which the `kernel` is translated. There such an include is taken for
/// the host's, and is left out.
ProgramText load_program_text(const std::string& path, const SourceOptions& options,
                              const std::string& kernel = "");

} // namespace clfilter
