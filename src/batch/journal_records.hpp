#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace clfilter {

/// What the lines of a journal say. Files, contents and runs go by digests.
struct JournalRecords {
    struct File {
        std::set<std::string> runs; ///< Those that asked for it, and have not ended well.
        std::string content;        ///< What it was replaced with, or empty.

        bool operator==(const File&) const = default;
    };
    enum class Mark : char { asked = '?', replaced = '+', released = '-' };

    /// A file is forgotten when the last of its runs releases it.
    std::map<std::string, File> files;

    /// `value` is a content for Mark::replaced, and otherwise a run.
    static std::string line(Mark mark, std::string_view file, std::string_view value);
    /// Takes the whole lines of `text`, and gives their length. It passes over any other line.
    std::size_t take(std::string_view text);

    [[nodiscard]] bool has_replaced_any() const;
    /// The runs that one for the files `wanted` would be resuming. To leave out a file that a run
    /// has done is not to resume it: its own command may still come.
    [[nodiscard]] std::set<std::string> resumed_by(const std::set<std::string>& wanted) const;
};

} // namespace clfilter
