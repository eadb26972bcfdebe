#include "filters/recipe.hpp"

#include "base/descriptor.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "filters/catalog.hpp"
#include "filters/chain.hpp"

#include <filesystem>

namespace clfilter {
namespace {

/// A # after any other character belongs to a value, as in flatten:#3366aa.
std::string_view filter_on(std::string_view line) {
    for (std::size_t at = 0; at < line.size(); ++at)
        if (line[at] == '#' && (at == 0 || trim(line.substr(at - 1, 1)).empty()))
            return line.substr(0, at);
    return line;
}

} // namespace

std::vector<FilterText> load_recipe(const std::string& path) {
    return parse_recipe(path, unmarked_text(read_file(path, mebibyte, Fault::usage)));
}

bool is_recipe(const FilterText& named) {
    std::error_code absent;
    return !kernel_path(named.text) && !find_filter(named.text.substr(0, named.text.find(':'))) &&
           std::filesystem::exists(std::filesystem::path(named.folder) / named.text, absent);
}

std::vector<FilterText> filters_in(const FilterText& named) {
    return is_recipe(named) ? load_recipe(std::filesystem::path(named.folder) / named.text)
                            : std::vector{named};
}

std::vector<FilterText> parse_recipe(const std::string& path, std::string_view text) {
    std::vector<FilterText> filters;
    bool is_first = true;
    for (int number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        const std::string_view line = trim(filter_on(text.substr(0, end)));
        text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
        if (line.empty())
            continue;
        const std::string place = fmt::format("{}:{}", printable(path), number);
        if (line.find('\0') != line.npos)
            throw Error(Fault::usage, About{place}, "this is not UTF-8 text");
        if (line.starts_with("-f "))
            throw Error(Fault::usage, About{place}, "a recipe has its filters without -f");
        const bool tells_version = line.starts_with("version ") || line.starts_with("version\t");
        if (!std::exchange(is_first, false) || !tells_version)
            filters.push_back(
                {std::string(line), std::filesystem::path(path).parent_path(), place});
        else if (trim(line.substr(8)) != "1")
            throw Error(Fault::usage, About{place},
                        "this clfilter reads recipes of version 1, not {}",
                        quote(trim(line.substr(8))));
    }
    if (filters.empty())
        throw Error(Fault::usage, About{printable(path)}, "the recipe holds no filter");
    return filters;
}

} // namespace clfilter
