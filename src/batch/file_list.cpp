#include "batch/file_list.hpp"

#include "base/bytes.hpp"
#include "base/descriptor.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace clfilter {
namespace {

/// PowerShell's `>` writes UTF-16.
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

std::vector<std::string> read_file_list(const std::string& path, bool nul_ended) {
    std::string text = read_file(path, 1024 * mebibyte, Fault::usage);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        text = from_utf16(text, text[0] == '\xFF' ? Endian::little : Endian::big);
    else if (text.starts_with("\xEF\xBB\xBF"))
        text.erase(0, 3);
    if (!nul_ended && text.find('\0') != std::string::npos)
        throw Error(Fault::usage, "{}: the list has NUL bytes; if they end its names, add -0",
                    printable(path));

    const char end = nul_ended ? '\0' : text.find('\n') == std::string::npos ? '\r' : '\n';
    std::vector<std::string> names;
    for (std::string_view name : split(text, end)) {
        if (!nul_ended && name.ends_with('\r'))
            name.remove_suffix(1);
        if (!trim(name).empty())
            names.emplace_back(name == standard_stream ? "./-" : name);
    }
    return names;
}

} // namespace clfilter
