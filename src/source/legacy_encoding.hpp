#pragma once

#include "base/os/text_decoder.hpp"
#include "source/decode.hpp"

#include <optional>
#include <span>

namespace clfilter {

/// Decodes a line of an encoding that extends ASCII and has no shift states.
std::vector<SourceChar> decode_line(std::string_view line, TextDecoder& converter);

/// Decodes a file's lines as whichever of Shift-JIS, GBK, Big5, EUC-JP, EUC-KR, Windows-1251,
/// Windows-1252 and KOI8-R makes the likeliest text of them. Other encodings pass as the nearest of
/// these. It gives nothing for a line that is UTF-8, as in a file of pasted parts.
std::vector<std::optional<DecodedLine>>
decode_legacy_lines(std::span<const std::string_view> lines);

} // namespace clfilter
