#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clfilter {

/// `text` made safe for one line of a terminal: control characters, direction overrides and bytes
/// that are not UTF-8 become visible escapes.
std::string printable(std::string_view text);
/// As `printable`, but line ends and tabs stay.
std::string printable_lines(std::string_view text);
/// `printable(text)` in single quotes.
std::string quote(std::string_view text);
/// `text` as one word of a command in this system's shell.
std::string shell_word(std::string_view text);

bool contains(std::string_view text, std::string_view part);
bool is_among(std::string_view word, std::initializer_list<std::string_view> words);
/// Lowers ASCII letters only, in any locale.
std::string lower_case(std::string_view text);
/// ASCII's white space.
constexpr bool is_blank(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}
std::string_view trim(std::string_view text);
/// Always gives at least one piece, and keeps empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);
struct SplitWords {
    std::vector<std::string> words;
    char open_quote = 0; ///< One that is never closed.
};
/// At blanks outside quotes, as a shell would, but nothing is expanded.
SplitWords split_words(std::string_view text);
std::string join(const std::vector<std::string>& items, std::string_view separator);
/// "a, b or c"
std::string one_of(const std::vector<std::string>& items);
/// "1 file", "2 files"
std::string counted(std::size_t count, std::string_view noun);

/// `text` with grey, colour, neighbour and centre in their American spelling, for comparing names.
std::string american(std::string_view text);

/// "; did you mean 'x'?" if one of `names` is a likely repair of `typed`, or else nothing.
std::string suggestion(std::string_view typed, const std::vector<std::string>& names);

} // namespace clfilter
