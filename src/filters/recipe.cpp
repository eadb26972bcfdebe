#include "filters/recipe.hpp"

#include "base/os/descriptor.hpp"
#include "base/os/filesystem.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "filters/catalog.hpp"
#include "filters/chain.hpp"

namespace clfilter {
namespace {

/// A # after any other character belongs to a value, as in flatten:#3366aa.
std::string_view filter_on(std::string_view line) {
    for (std::size_t at = 0; at < line.size(); ++at)
        if (line[at] == '#' && (at == 0 || trim(line.substr(at - 1, 1)).empty()))
            return line.substr(0, at);
    return line;
}

/// Whether `text` is a built-in filter whose colour is given as `colour`.
bool sets_colour(std::string_view text, std::string_view colour) {
    const std::size_t colon = text.find(':');
    const auto filter = find_filter(trim(text.substr(0, colon)));
    if (!filter || colon == std::string_view::npos)
        return false;
    try {
        const std::vector<Parameter>& table = filter->parameters();
        const Values values = parse_values(table, text.substr(colon + 1), "");
        for (std::size_t i = 0; i < table.size(); ++i)
            if (table[i].type == Parameter::Type::colour && values[i] && values[i]->text == colour)
                return true;
    } catch (const Error&) {
        return false;
    }
    return false;
}

/// The filter with its colour attached, if `comment` begins like a colour that `filter` lacks.
std::optional<std::string> with_stray_colour(std::string_view filter, std::string_view comment) {
    const std::string_view word = comment.substr(0, comment.find_first_of(" \t"));
    const std::string digits = lower_case(word.substr(0, word.find_first_of(":,;"))).erase(0, 1);
    const bool has_number = digits.find_first_of("0123456789") != std::string::npos;
    if (digits.find_first_not_of("0123456789abcdef") != std::string::npos ||
        !(digits.size() == 3 || digits.size() == 6 || (digits.size() > 3 && has_number)))
        return std::nullopt;
    const std::string start =
        std::string(filter) + (filter.ends_with(':') || filter.ends_with('=') ? "" : ":");
    constexpr std::string_view any_colour = "#010203";
    if (!sets_colour(start + std::string(any_colour), any_colour))
        return std::nullopt;
    return start + std::string(word);
}

} // namespace

std::vector<FilterText> load_recipe(const std::string& path) {
    return parse_recipe(path, unmarked_text(read_file(path, mebibyte, Fault::usage)));
}

bool is_recipe(const FilterText& named) {
    std::error_code absent;
    const auto file = fs::status(fs::path(named.folder) / named.text, absent);
    // A file comes before a filter whose name it has only in another case.
    if (find_filter(named.text.substr(0, named.text.find(':'))))
        return with_plain_name(named.text) != named.text && is_regular_file(file);
    return !kernel_path(named.text) && exists(file);
}

std::vector<FilterText> filters_in_all(const std::vector<FilterText>& parts) {
    std::vector<FilterText> filters;
    for (const FilterText& part : parts)
        for (FilterText& filter : filters_in(part))
            filters.push_back(std::move(filter));
    return filters;
}

std::vector<FilterText> filters_in(const FilterText& named) {
    return is_recipe(named) ? load_recipe(fs::path(named.folder) / named.text) : std::vector{named};
}

std::vector<FilterText> parse_recipe(const std::string& path, std::string_view text) {
    std::vector<FilterText> filters;
    bool is_first = true;
    for (int number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        const std::string_view whole = text.substr(0, end);
        const std::string_view line = trim(filter_on(whole));
        text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
        if (line.empty())
            continue;
        const std::string place = fmt::format("{}:{}", printable(path), number);
        if (line.find('\0') != line.npos)
            throw Error(Fault::usage, About{place}, "this is not UTF-8 text");
        if (line.starts_with("-f "))
            throw Error(Fault::usage, About{place}, "a recipe has its filters without -f");
        if (const auto meant = with_stray_colour(line, whole.substr(filter_on(whole).size())))
            throw Error(Fault::usage, About{place}, "a # after a blank begins a comment")
                .with_hint("for a colour write {}, and for a comment put a blank after the #",
                           printable(*meant));
        const bool tells_version = line.starts_with("version ") || line.starts_with("version\t");
        if (!std::exchange(is_first, false) || !tells_version)
            filters.push_back({std::string(line), fs::path(path).parent_path(), place});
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
