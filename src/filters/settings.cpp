#include "filters/settings.hpp"

#include "base/error.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/paths.hpp"
#include "base/text.hpp"

namespace clfilter {
namespace {

std::size_t index_of(const std::vector<Parameter>& table, std::string_view name) {
    std::vector<std::string> names;
    for (const Parameter& parameter : table) {
        if (parameter.is_called(name))
            return names.size();
        names.push_back(parameter.name);
    }
    throw Error(Fault::usage, "there is no parameter {} (it takes {}){}", quote(name),
                join(names, ", "), suggestion(name, names));
}

/// The parameter that a bare value names by its form, as in laplacian:abs, and its value there.
/// Nothing if the one whose turn it is, `next`, takes it, or if several would.
std::optional<std::pair<std::size_t, std::string_view>>
named_by_form(const std::vector<Parameter>& table, std::size_t next, std::string_view text) {
    if (next < table.size() && table[next].takes(text))
        return std::nullopt;
    std::vector<std::pair<std::size_t, std::string_view>> found;
    for (std::size_t i = 0; i < table.size(); ++i) {
        const bool is_number_for_word = next == 0 && table[0].type == Parameter::Type::choice &&
                                        table[i].type == Parameter::Type::integer &&
                                        table[i].takes(text);
        if (table[i].recognizes(text) || is_number_for_word)
            found.emplace_back(i, text);
        else if (table[i].is_called(text) && table[i].recognizes("yes"))
            found.emplace_back(i, "yes");
    }
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

std::string from_folder(const std::string& folder, std::string_view path) {
    return path.starts_with('@') ? std::string(path) : (fs::path(folder) / path).string();
}

/// The length of the first value, if that is known to be bare although it may hold colons and
/// equals signs. A lone text parameter takes all, and a path goes as far as it names a file.
std::optional<std::size_t> whole_first_value(const std::vector<Parameter>& table,
                                             std::string_view text, const std::string& folder) {
    if (table.empty() || table[0].type != Parameter::Type::text)
        return std::nullopt;
    if (table.size() == 1)
        return text.size();
    if (table[0].paths != Parameter::Paths::one || text.empty())
        return std::nullopt;
    std::error_code absent;
    const std::size_t least = std::max<std::size_t>(split_at_colons(text)[0].size(), 1);
    for (std::size_t end = text.size(); end >= least && end != text.npos;
         end = text.rfind(':', end - 1))
        if (fs::exists(from_folder(folder, text.substr(0, end)), absent))
            return end;
    return std::nullopt;
}

/// Takes the words of a first parameter that `is_prose` off `text`.
std::string take_prose(const std::vector<Parameter>& table, std::string_view& text) {
    if (text.starts_with(table[0].name + "="))
        text.remove_prefix(table[0].name.size() + 1);
    std::string words;
    for (; !text.empty(); text.remove_prefix(1)) {
        if (text.starts_with("\\:")) {
            text.remove_prefix(1);
        } else if (text.starts_with(':')) {
            const std::string_view item = text.substr(1, text.find(':', 1) - 1);
            const std::size_t name = item.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
            if (name > 0 && name < item.size() && item[name] == '=') {
                text.remove_prefix(1);
                break;
            }
            for (const Parameter& other : table)
                if (name == std::string_view::npos && other.recognizes(item))
                    throw Error(Fault::usage, "{} could be a setting, or a part of its {}",
                                quote(item), table[0].name)
                        .with_hint("write {}={}, or \\: for the colon before it", other.name,
                                   printable(item));
        }
        words += text[0];
    }
    return words;
}

Value value_of(const Parameter& parameter, std::string_view text, std::span<const Parameter> others,
               const std::string& folder) {
    Value value{std::string(text), parameter.parse(text, others)};
    if (parameter.paths == Parameter::Paths::one)
        value.text = from_folder(folder, text);
    if (parameter.paths == Parameter::Paths::several)
        for (const std::string_view path : split(text, ','))
            value.paths.push_back(from_folder(folder, trim(path)));
    return value;
}

} // namespace

Values parse_values(const std::vector<Parameter>& table, std::string_view text,
                    const std::string& folder) {
    if (table.empty() && !text.empty())
        throw Error(Fault::usage, "it takes no parameters");
    Values values(table.size());
    std::size_t bare = 0;
    if (!table.empty() && table[0].is_prose) {
        values[bare++] = Value{take_prose(table, text)};
    } else if (const auto size = whole_first_value(table, text, folder)) {
        std::string_view first = text.substr(0, *size);
        if (table.size() == 1 && first.starts_with(table[0].name + "="))
            first.remove_prefix(table[0].name.size() + 1);
        values[bare++] = value_of(table[0], trim(first), {}, folder);
        text.remove_prefix(std::min(*size + 1, text.size()));
    }
    const auto items = text.empty() ? std::vector<std::string_view>() : split_at_colons(text);
    for (const std::string_view item : items) {
        const std::size_t equals = item.find('=');
        const bool is_bare = equals == std::string_view::npos;
        const auto named = is_bare ? named_by_form(table, bare, trim(item)) : std::nullopt;
        if (is_bare && !named && bare == table.size())
            throw Error(Fault::usage, "{} is one value too many", quote(item));
        const std::size_t index = named     ? named->first
                                  : is_bare ? bare++
                                            : index_of(table, trim(item.substr(0, equals)));
        Value value = value_of(
            table[index], named ? named->second : trim(is_bare ? item : item.substr(equals + 1)),
            is_bare ? table : std::span<const Parameter>(), folder);
        if (values[index])
            throw Error(Fault::usage, "{} is given twice", table[index].name);
        values[index] = std::move(value);
    }
    for (std::size_t i = 0; i < table.size(); ++i)
        if (!values[i] && !table[i].default_value.empty())
            values[i] = {table[i].default_value, table[i].parse(table[i].default_value), true};
    return values;
}

} // namespace clfilter
