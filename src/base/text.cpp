#include "base/text.hpp"

#include "base/os/conventions.hpp"
#include "base/utf8.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace clfilter {
namespace {

bool steers_terminal(char32_t code) {
    return (code >= 0x80 && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

std::string escape(std::string_view text, std::string_view kept) {
    std::string result;
    while (!text.empty()) {
        const auto [code, size] = first_utf8(text);
        const bool control = code < 0x20 || code == 0x7F;
        if (size == 0 || (control && kept.find(text[0]) == std::string_view::npos))
            result += fmt::format("\\x{:02X}", static_cast<unsigned char>(text[0]));
        else if (steers_terminal(code))
            result += fmt::format("\\u{:04X}", static_cast<unsigned>(code));
        else
            result += text.substr(0, size);
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return result;
}

/// Two letters that have changed places count as one slip.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const std::vector<std::size_t> two_above = std::exchange(above, row);
        ++row[0];
        for (std::size_t j = 1; j < row.size(); ++j) {
            row[j] =
                std::min({above[j - 1] + (a[i] == b[j - 1] ? 0 : 1), above[j] + 1, row[j - 1] + 1});
            if (i > 0 && j > 1 && a[i] == b[j - 2] && a[i - 1] == b[j - 1])
                row[j] = std::min(row[j], two_above[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

std::string printable(std::string_view text) {
    return escape(text, "");
}

std::string printable_lines(std::string_view text) {
    return escape(text, "\n\t");
}

std::string quote(std::string_view text) {
    return "'" + printable(text) + "'";
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& c : result)
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    return result;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n\f\v";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (;;) {
        const std::size_t end = text.find(separator);
        pieces.push_back(text.substr(0, end));
        if (end == std::string_view::npos)
            return pieces;
        text.remove_prefix(end + 1);
    }
}

SplitWords split_words(std::string_view text) {
    std::vector<std::string> arguments;
    bool in_word = false;
    char open_quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (open_quote == 0 && is_blank(c)) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true))
            arguments.emplace_back();
        if (c == open_quote)
            open_quote = 0;
        else if (open_quote == 0 && (c == '"' || c == '\''))
            open_quote = c;
        else
            arguments.back() += open_quote == 0 && c == '\\' &&
                                        !conventions::has_drives_and_backslashes &&
                                        at + 1 < text.size()
                                    ? text[++at]
                                    : c;
    }
    return {std::move(arguments), open_quote};
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
    std::string result;
    for (std::size_t i = 0; i < items.size(); ++i)
        result.append(i == 0 ? "" : separator).append(items[i]);
    return result;
}

std::string one_of(const std::vector<std::string>& items) {
    if (items.size() < 2)
        return join(items, "");
    return join({items.begin(), items.end() - 1}, ", ") + " or " + items.back();
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string american(std::string_view text) {
    constexpr std::pair<std::string_view, std::string_view> spellings[] = {
        {"grey", "gray"}, {"colour", "color"}, {"neighbour", "neighbor"}, {"centre", "center"}};
    std::string result(text);
    for (const auto& [british, other] : spellings)
        if (const std::size_t at = result.find(british); at != std::string::npos)
            result.replace(at, british.size(), other);
    return result;
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& names) {
    const std::string word = lower_case(typed);
    const std::string* best = nullptr;
    // With two of its letters changed, or its first, a short word is another word.
    const std::size_t letters = word.size() - std::min(word.find_first_not_of('-'), word.size());
    const std::size_t most = letters <= 5 ? 1 : letters <= 9 ? 2 : 3;
    std::size_t best_distance = most + 1;
    for (const std::string& name : names) {
        std::size_t distance = edit_distance(word, name);
        const auto shared =
            std::mismatch(word.begin(), word.end(), name.begin(), name.end()).first - word.begin();
        const auto dashes = static_cast<std::ptrdiff_t>(word.size() - letters);
        if (shared - dashes >= 5 ||
            (shared - dashes >= 3 && (name.starts_with(word) || word.starts_with(name))))
            distance = std::min(distance, most);
        if (letters <= 4 && !name.starts_with(word.substr(0, dashes + 1)))
            continue;
        if (distance < best_distance && distance < name.size()) {
            best = &name;
            best_distance = distance;
        }
    }
    return best ? fmt::format("; did you mean '{}'?", *best) : "";
}

} // namespace clfilter
