#include "filters/parameter.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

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

std::string parse_value(const Parameter& parameter, std::string_view text) {
    if (std::count(parameter.choices.begin(), parameter.choices.end(), text) == 0)
        throw Error(Fault::usage, "{} must be {}, not {}", parameter.name, parameter.accepts(),
                    quote(text));
    return std::string(text);
}

} // namespace

Parameter Parameter::choice(std::string name, std::vector<std::string> choices, std::string help) {
    return {std::move(name), Type::choice, choices.front(), std::move(help), choices};
}

std::string Parameter::accepts() const {
    return one_of(choices);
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
        const std::string_view text = trim(is_bare ? item : item.substr(equals + 1));
        if (!settings.values_.emplace(parameter.name, parse_value(parameter, text)).second)
            throw Error(Fault::usage, "{} is given twice", parameter.name);
    }
    for (const Parameter& parameter : table)
        settings.values_.emplace(parameter.name, parse_value(parameter, parameter.fallback));
    return settings;
}

} // namespace clfilter
