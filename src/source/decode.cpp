#include "source/decode.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "source/legacy_encoding.hpp"

#include <algorithm>

namespace clfilter {
namespace {

using namespace std::string_view_literals;

/// The name of the UTF-16 or UTF-32 form that `bytes` is in, if any.
std::string wide_encoding(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE\0\0"sv))
        return "UTF-32LE";
    if (bytes.starts_with("\0\0\xFE\xFF"sv))
        return "UTF-32BE";
    if (bytes.starts_with("\xFF\xFE"))
        return "UTF-16LE";
    if (bytes.starts_with("\xFE\xFF"))
        return "UTF-16BE";
    // Without a mark: code is mostly ASCII, so in UTF-16 many of every second byte are zero.
    bytes = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
    std::array<std::size_t, 2> zeros{};
    for (std::size_t at = 0; at < bytes.size(); ++at)
        zeros[at % 2] += bytes[at] == 0 ? 1 : 0;
    const std::size_t most = std::max(zeros[0], zeros[1]);
    if (most < 2 || most * 16 < bytes.size() || most < 2 * std::min(zeros[0], zeros[1]))
        return "";
    return most == zeros[1] ? "UTF-16LE" : "UTF-16BE";
}

/// The encodings in which a byte below 0x80 need not be ASCII, so that lines cannot be read singly.
std::string whole_file_encoding(std::string_view bytes, const std::string& named) {
    if (!named.empty()) {
        constexpr std::string_view ascii_with_shifts = "a\x1B$B\x1B(B";
        return TextDecoder(named).to_utf8(ascii_with_shifts) == ascii_with_shifts ? "" : named;
    }
    if (std::string wide = wide_encoding(bytes); !wide.empty())
        return wide;
    const bool shifts = contains(bytes, "\x1B$B") || contains(bytes, "\x1B$@");
    return shifts && TextDecoder("ISO-2022-JP").to_utf8(bytes) ? "ISO-2022-JP" : "";
}

std::string convert_whole(const std::string& path, std::string_view bytes,
                          const std::string& encoding) {
    TextDecoder converter(encoding);
    auto text = converter.to_utf8(bytes);
    if (!text && (bytes.ends_with('\0') || bytes.ends_with('\x1A'))) // A lone byte after wide text.
        text = converter.to_utf8(bytes.substr(0, bytes.size() - 1));
    if (!text)
        throw Error(Fault::kernel, About{printable(path)}, "the file is not valid {}",
                    printable(encoding))
            .with_hint("save it again as UTF-8");
    // JIS-Roman, to which some editors shift back, has a yen sign and an overline at these places.
    if (encoding == "ISO-2022-JP")
        for (const auto& [roman, ascii] : {std::pair{"\xC2\xA5"sv, "\\"}, {"\xE2\x80\xBE"sv, "~"}})
            for (std::size_t at = 0; (at = text->find(roman, at)) != std::string::npos;)
                text->replace(at, roman.size(), ascii);
    return *text;
}

std::string without_marks(std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF"))
        text.remove_prefix(3);
    // Line ends may stand among the trailing marks, as an editor ends the line that a Ctrl-Z is on.
    const std::size_t tail = text.find_last_not_of("\0\x1A\r\n"sv) + 1;
    std::string kept(text);
    kept.erase(std::remove_if(kept.begin() + static_cast<std::ptrdiff_t>(tail), kept.end(),
                              [](char c) { return c == '\0' || c == '\x1A'; }),
               kept.end());
    return kept;
}

std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    for (;;) {
        const std::size_t end = text.find_first_of("\r\n");
        lines.push_back(text.substr(0, end));
        if (end == std::string_view::npos)
            return lines;
        text.remove_prefix(end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
    }
}

std::vector<SourceChar> decode_utf8(std::string_view line) {
    std::vector<SourceChar> chars;
    chars.reserve(line.size());
    for (Utf8Char next; (next = first_utf8(line)).size != 0; line.remove_prefix(next.size))
        chars.emplace_back(next.code, line.substr(0, next.size));
    return chars;
}

std::vector<DecodedLine> detect_and_decode(const std::vector<std::string_view>& lines) {
    std::vector<DecodedLine> decoded;
    decoded.reserve(lines.size());
    for (auto& legacy : decode_legacy_lines(lines))
        decoded.push_back(legacy ? std::move(*legacy)
                                 : DecodedLine{decode_utf8(lines[decoded.size()])});
    return decoded;
}

} // namespace

std::vector<DecodedLine> decode_source(const std::string& path, std::string_view bytes,
                                       const std::string& encoding) {
    if (!encoding.empty() && !TextDecoder(encoding).available())
        throw Error(Fault::usage, "unknown encoding {}; 'iconv -l' lists the names",
                    quote(encoding));
    const std::string whole = whole_file_encoding(bytes, encoding);
    const std::string text =
        without_marks(whole.empty() ? std::string(bytes) : convert_whole(path, bytes, whole));
    if (encoding.empty() || !whole.empty())
        return detect_and_decode(split_lines(text));
    TextDecoder converter(encoding);
    std::vector<DecodedLine> decoded;
    for (const std::string_view line : split_lines(text))
        decoded.push_back({decode_line(line, converter)});
    return decoded;
}

} // namespace clfilter
