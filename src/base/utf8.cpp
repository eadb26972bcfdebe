#include "base/utf8.hpp"

#include "base/bytes.hpp"

#include <utf8.h>

#include <algorithm>

namespace clfilter {
namespace {

/// Skips the first unit, which is the mark.
std::string from_utf16(std::string_view bytes, Endian order) {
    std::string text;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
        auto code = static_cast<char32_t>(number_at(bytes, at, 2, order));
        const auto next = static_cast<char32_t>(number_at(bytes, at + 2, 2, order));
        if ((code & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            at += 2;
        }
        append_utf8(text, code);
    }
    return text;
}

} // namespace

Utf8Char first_utf8(std::string_view text) {
    constexpr std::size_t longest = 4;
    text = text.substr(0, longest);
    if (utf8::find_invalid(text.begin(), text.end()) == text.begin())
        return {};
    const auto* end = text.begin();
    const char32_t code = utf8::unchecked::next(end);
    return {code, static_cast<std::size_t>(end - text.begin())};
}

bool is_utf8(std::string_view text) {
    return utf8::is_valid(text.begin(), text.end());
}

void append_utf8(std::string& text, char32_t code) {
    utf8::unchecked::append(code, std::back_inserter(text));
}

std::string folded_case(std::string_view text) {
    std::string folded;
    while (!text.empty()) {
        const auto [code, size] = first_utf8(text);
        if (size > 0)
            append_utf8(folded, folded_case(code));
        else
            folded += text[0];
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return folded;
}

std::string unmarked_text(std::string bytes) {
    if (bytes.starts_with("\xEF\xBB\xBF"))
        bytes.erase(0, 3);
    else if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        bytes = from_utf16(bytes, bytes[0] == '\xFF' ? Endian::little : Endian::big);
    return bytes;
}

} // namespace clfilter
