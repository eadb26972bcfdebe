#include "batch/file_list.hpp"

#include "base/controls.hpp"
#include "base/os/descriptor.hpp"
#include "base/os/file_status.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace clfilter {
namespace {

/// Blanks around a name are nearly always an accident of typing, but a name may really have them.
std::string_view meant_name(const std::string& list, int number, std::string_view line) {
    const std::string_view trimmed = trim(line);
    if (trimmed == line || !status_of(std::string(line), Symlinks::keep))
        return trimmed;
    if (status_of(std::string(trimmed), Symlinks::keep))
        throw Error(Fault::usage, "{}:{}: both {} and {} exist", printable(list), number,
                    quote(line), quote(trimmed))
            .with_hint("remove the blanks, or end names in NUL and add {}", Control::nul_ended);
    return line;
}

} // namespace

std::vector<std::string> read_file_list(const std::string& path, bool nul_ended) {
    const std::string text = unmarked_text(read_file(path, 1024 * mebibyte, Fault::usage));
    if (!nul_ended && text.find('\0') != std::string::npos)
        throw Error(Fault::usage, About{printable(path)}, "the list has NUL bytes")
            .with_hint("if they end its names, add {}", Control::nul_ended);

    const char end = nul_ended ? '\0' : text.find('\n') == std::string::npos ? '\r' : '\n';
    std::vector<std::string> names;
    int number = 0;
    for (std::string_view name : split(text, end)) {
        ++number;
        if (trim(name).empty())
            continue;
        if (!nul_ended)
            name = meant_name(path, number, name.substr(0, name.find_last_not_of('\r') + 1));
        names.emplace_back(name == standard_stream ? "./-" : name);
    }
    return names;
}

} // namespace clfilter
