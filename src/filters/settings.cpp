#include "filters/settings.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace clfilter {
namespace {

const Parameter& named(const std::vector<Parameter>& table, std::string_view name) {
    std::vector<std::string> names;
    for (const Parameter& parameter : table) {
        if (parameter.name == name)
            return parameter;
        names.push_back(parameter.name);
    }
    throw Error(Fault::usage, "there is no parameter {} (it takes {}){}", quote(name),
                join(names, ", "), suggestion(name, names));
}

} // namespace

bool Settings::set(const Parameter& parameter, std::string_view text,
                   std::span<const Parameter> others) {
    const std::string kept = parameter.choices.empty() ? std::string(text) : lower_case(text);
    return values_.try_emplace(parameter.name, Value{kept, parameter.parse(text, others)}).second;
}

Settings Settings::parse(const std::vector<Parameter>& table,
                         const std::vector<std::string_view>& items) {
    if (table.empty() && !items.empty())
        throw Error(Fault::usage, "it takes no parameters");
    Settings settings;
    std::size_t bare = 0;
    for (const std::string_view item : items) {
        const std::size_t equals = item.find('=');
        const bool is_bare = equals == std::string_view::npos;
        if (is_bare && bare == table.size())
            throw Error(Fault::usage, "{} is one value too many", quote(item));
        const Parameter& parameter =
            is_bare ? table[bare++] : named(table, trim(item.substr(0, equals)));
        if (!settings.set(parameter, trim(is_bare ? item : item.substr(equals + 1)),
                          is_bare ? table : std::span<const Parameter>()))
            throw Error(Fault::usage, "{} is given twice", parameter.name);
    }
    for (const Parameter& parameter : table)
        if (!parameter.fallback.empty())
            settings.set(parameter, parameter.fallback);
    return settings;
}

} // namespace clfilter
