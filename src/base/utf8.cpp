#include "base/utf8.hpp"

#include "base/bytes.hpp"

#include <array>
#include <bit>

namespace clfilter {
namespace {

/// The first code point that needs as many bytes as the index.
constexpr std::array<char32_t, 5> smallest_code{0, 0, 0x80, 0x800, 0x10000};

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
    if (text.empty())
        return {};
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80)
        return {lead, 1};
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size < 2 || size > 4 || size > text.size())
        return {};
    char32_t code = lead & (0x7FU >> size);
    for (const char c : text.substr(1, size - 1)) {
        if ((c & 0xC0) != 0x80)
            return {};
        code = code << 6 | static_cast<char32_t>(c & 0x3F);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < smallest_code[size] || code > 0x10FFFF || surrogate)
        return {};
    return {code, size};
}

bool is_utf8(std::string_view text) {
    while (const std::size_t size = first_utf8(text).size)
        text.remove_prefix(size);
    return text.empty();
}

void append_utf8(std::string& text, char32_t code) {
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const unsigned size = code < smallest_code[3] ? 2 : code < smallest_code[4] ? 3 : 4;
    text += static_cast<char>(0xFF00U >> size | code >> (6 * (size - 1)));
    for (unsigned left = size - 1; left > 0; --left)
        text += static_cast<char>(0x80 | (code >> (6 * (left - 1)) & 0x3F));
}

std::string unmarked_text(std::string bytes) {
    if (bytes.starts_with("\xEF\xBB\xBF"))
        bytes.erase(0, 3);
    else if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        bytes = from_utf16(bytes, bytes[0] == '\xFF' ? Endian::little : Endian::big);
    return bytes;
}

} // namespace clfilter
