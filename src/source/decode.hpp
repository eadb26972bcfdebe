#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clfilter {

/// One character of a source, with the bytes that stand for it in a string literal.
struct SourceChar {
    char32_t code = 0;
    std::array<char, 4> storage{};
    std::uint8_t size = 0;

    SourceChar(char32_t code_point, std::string_view bytes)
        : code(code_point),
          size(static_cast<std::uint8_t>(bytes.copy(storage.data(), storage.size()))) {}
    [[nodiscard]] std::string_view bytes() const { return {storage.data(), size}; }
};

/// The code of bytes that mean nothing in their encoding.
constexpr char32_t replacement_character = 0xFFFD;

struct DecodedLine {
    std::vector<SourceChar> chars; ///< Without the line end.
    /// Set if the encodings that fit the file disagree on whether some byte, such as 0x5C, is ASCII
    /// punctuation or half of a character. It names the encoding that was assumed.
    std::string_view doubtful_as;
};

/// Splits a source into lines of characters. LF, CRLF and a lone CR each end a line, and the last
/// line is the one with no end. A byte-order mark and trailing NUL or Ctrl-Z characters are
/// dropped.
///
/// With an empty `encoding` it is detected. Otherwise that is a name known to iconv, and a usage
/// Error if it is not. `path` is for messages.
std::vector<DecodedLine> decode_source(const std::string& path, std::string_view bytes,
                                       const std::string& encoding);

} // namespace clfilter
