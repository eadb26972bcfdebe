#include "base/os/paths.hpp"

#include "base/os/conventions.hpp"

#include <algorithm>

namespace clfilter {
namespace {

bool begins_with_drive(std::string_view path) {
    return conventions::has_drives_and_backslashes && path.size() > 1 && path[1] == ':' &&
           (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z';
}

constexpr std::string_view separators = conventions::has_drives_and_backslashes ? "/\\" : "/";

bool is_colon_of_drive(std::string_view text, std::size_t at) {
    return at > 0 && begins_with_drive(text.substr(at - 1)) &&
           text.find_first_of(separators, at) == at + 1 &&
           (at == 1 || text.find_first_of(":=, ", at - 2) == at - 2);
}

} // namespace

std::size_t name_start(std::string_view path) {
    return std::max<std::size_t>(path.find_last_of(separators) + 1,
                                 begins_with_drive(path) ? 2 : 0);
}

bool ends_as_folder(std::string_view path) {
    return !path.empty() && name_start(path) == path.size();
}

std::string with_slashes(std::string path) {
    std::ranges::replace(path, separators.back(), '/');
    return path;
}

std::string as_prefix(std::string folder) {
    if (!ends_as_folder(folder))
        folder += '/';
    return with_slashes(std::move(folder));
}

std::vector<std::string_view> split_at_colons(std::string_view text) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        if (at == text.size() || (text[at] == ':' && !is_colon_of_drive(text, at))) {
            parts.push_back(text.substr(start, at - start));
            start = at + 1;
        }
    }
    return parts;
}

} // namespace clfilter
