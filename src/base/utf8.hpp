#pragma once

#include <string>
#include <string_view>

namespace clfilter {

struct Utf8Char {
    char32_t code = 0;
    std::size_t size = 0; ///< In bytes; 0 if the text does not begin with a valid sequence.
};

/// The first character of `text`. Overlong forms and surrogates are invalid.
Utf8Char first_utf8(std::string_view text);
bool is_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t code);
/// The letter in one of its cases, which is the small one in ASCII.
char32_t folded_case(char32_t code);
/// `text` with every letter in one case. Bytes that are not UTF-8 stay.
std::string folded_case(std::string_view text);

/// A text file's bytes without its byte-order mark, and in UTF-8 if the mark is UTF-16's, as
/// Notepad and PowerShell write. Without a mark they are unchanged.
std::string unmarked_text(std::string bytes);

} // namespace clfilter
