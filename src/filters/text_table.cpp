#include "filters/text_table.hpp"

#include "base/numbers.hpp"
#include "base/os/descriptor.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace clfilter {
namespace {

using namespace std::string_view_literals;
constexpr auto npos = std::string_view::npos;

/// Undoes what word processors and web pages do to numbers.
std::string plain(std::string_view text) {
    constexpr std::pair<std::string_view, std::string_view> swaps[] = {
        {"\xEF\xBB\xBF", ""}, {"\r\n", "\n"},  {"\r", "\n"},    {"\x1A", ""},
        {"\0"sv, ""},         {"\u2212", "-"}, {"\u2013", "-"}, {"\u00A0", " "}};
    std::string result;
    while (!text.empty()) {
        std::pair swap{text.substr(0, 1), text.substr(0, 1)};
        if (text[0] < ' ' || text[0] > '~')
            for (auto candidate = std::rbegin(swaps); candidate != std::rend(swaps); ++candidate)
                swap = text.starts_with(candidate->first) ? *candidate : swap;
        result += swap.second;
        text.remove_prefix(swap.first.size());
    }
    return result;
}

/// A spreadsheet's failed formula looks like a comment, but stands where a number should.
std::string_view without_comment(std::string_view line) {
    const std::size_t hash = line.find('#');
    if (hash != npos)
        for (const char* failure : {"#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"})
            if (line.substr(hash).starts_with(failure))
                return line;
    return line.substr(0, hash);
}

thread_local std::map<std::string, std::string>* memo = nullptr;

} // namespace

TextTable::Memo::Memo(std::map<std::string, std::string>& files) {
    memo = &files;
}

TextTable::Memo::~Memo() {
    memo = nullptr;
}

TextTable TextTable::load(const std::string& path, std::size_t limit) {
    if (!memo)
        return {path, read_file(path, limit, Fault::usage)};
    if (!memo->contains(path))
        memo->emplace(path, read_file(path, limit, Fault::usage));
    return {path, memo->at(path)};
}

TextTable::TextTable(std::string path, std::string_view bytes)
    : path_(std::move(path)), text_(plain(unmarked_text(std::string(bytes)))) {}

std::vector<TableLine> TextTable::all_lines() const {
    std::vector<TableLine> lines;
    int number = 0;
    for (const std::string_view line : split(text_, '\n'))
        lines.push_back({++number, trim(without_comment(line)), line});
    return lines;
}

std::vector<TableLine> TextTable::lines() const {
    std::vector<TableLine> lines = all_lines();
    std::erase_if(lines, [](const TableLine& line) { return line.is_empty(); });
    return lines;
}

std::vector<double> TextTable::numbers(const TableLine& line) const {
    constexpr std::string_view blanks = " \t\"";
    constexpr std::string_view separators = " \t\",;";
    std::vector<double> numbers;
    bool tight_comma = false;
    bool other_separator = false;
    std::string_view rest = line.text;
    for (std::size_t start = 0; (start = rest.find_first_not_of(separators)) != npos;) {
        const std::string_view gap = rest.substr(0, start);
        const std::string_view word =
            rest.substr(start, rest.find_first_of(separators, start) - start);
        rest.remove_prefix(start + word.size());
        const auto number = parse_real(word);
        if (!number)
            fail(line, quote(word) + " is not a number");
        if (!numbers.empty()) {
            tight_comma |= gap == ",";
            other_separator |= gap.find(',') == npos || gap == "\",\"";
            if (gap.find_first_not_of(blanks) != gap.find_last_not_of(blanks))
                fail(line, "a number is missing before " + quote(word));
        }
        numbers.push_back(*number);
    }
    if (tight_comma && other_separator)
        fail(line, "a comma here may be a decimal comma; write decimals with a point, as in 1.5");
    return numbers;
}

void TextTable::fail(std::string_view cause) const {
    throw Error(Fault::usage, About{printable(path_)}, "{}", cause);
}

void TextTable::fail(const TableLine& line, std::string_view cause) const {
    throw Error(Fault::usage, "{}:{}: {}", printable(path_), line.number, cause);
}

} // namespace clfilter
