#pragma once

#include "base/error.hpp"

#include <map>
#include <vector>

namespace clfilter {

/// A line of a text file of numbers, such as a mask or a .cube.
struct TableLine {
    int number = 0;
    std::string_view text;  ///< Trimmed, and without any comment.
    std::string_view whole; ///< As it stands in the file.

    /// A spreadsheet's empty row has its separators.
    [[nodiscard]] bool is_empty() const {
        return text.find_first_not_of(",; \t\"") == std::string_view::npos;
    }
};

/// A text file as editors and spreadsheets save it: UTF-8 or UTF-16, with any line ends.
/// Its failures are usage Errors that name the file.
class TextTable {
public:
    /// Reads a file of at most `limit` bytes.
    static TextTable load(const std::string& path, std::size_t limit);
    /// While it lives, `load` on this thread takes a file's bytes from `files`, or adds them.
    class Memo {
    public:
        explicit Memo(std::map<std::string, std::string>& files);
        Memo(const Memo&) = delete;
        Memo& operator=(const Memo&) = delete;
        ~Memo();
    };

    TextTable(std::string path, std::string_view bytes);

    [[nodiscard]] std::vector<TableLine> all_lines() const;
    /// Those that hold something besides separators and a comment from '#' on.
    [[nodiscard]] std::vector<TableLine> lines() const;
    /// The numbers of a line, between spaces, commas, tabs or semicolons.
    [[nodiscard]] std::vector<double> numbers(const TableLine& line) const;

    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail(const TableLine& line, std::string_view cause) const;

private:
    std::string path_;
    std::string text_;
};

} // namespace clfilter
