#pragma once

#include "source/decode.hpp"

#include <iconv.h>

#include <optional>
#include <span>

namespace clfilter {

/// An iconv conversion from some encoding to UTF-8.
class Converter {
public:
    explicit Converter(const std::string& encoding);
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;
    ~Converter();

    [[nodiscard]] bool available() const;
    /// Nothing if `bytes` is not valid in the encoding, or if the encoding is not available.
    std::optional<std::string> to_utf8(std::string_view bytes);

private:
    iconv_t handle_;
};

/// Decodes a line of an encoding that extends ASCII and has no shift states.
std::vector<SourceChar> decode_line(std::string_view line, Converter& converter);

/// Decodes a file's lines as whichever of Shift-JIS, GBK, Big5, EUC-JP, EUC-KR, Windows-1251,
/// Windows-1252 and KOI8-R makes the likeliest text of them. Other encodings pass as the nearest of
/// these. It gives nothing for a line that is UTF-8, as in a file of pasted parts.
std::vector<std::optional<DecodedLine>>
decode_legacy_lines(std::span<const std::string_view> lines);

} // namespace clfilter
