#pragma once

#include <optional>

namespace clfilter {

// What a character outside ASCII means in code.

bool is_unicode_space(char32_t code);
/// A space that takes no room on the screen.
bool is_invisible_space(char32_t code);
/// The ASCII character that `code` is mistaken for, such as '-' for U+2212.
std::optional<char> look_alike(char32_t code);
/// A letter, or a mark on one, that may stand in an identifier. Unlike C11, this leaves out
/// superscripts and symbols: whoever writes x followed by U+00B2 means a square, not a name.
bool is_unicode_letter(char32_t code);
/// The columns that `code` takes in a terminal: 0, 1 or 2.
int display_width(char32_t code);

} // namespace clfilter
