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

bool takes(const Parameter& parameter, std::string_view text) {
    try {
        static_cast<void>(parameter.parse(text));
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// A bare value may be meant for another parameter, as in resize:0.5. One of the same type would
/// differ only in its range, which is no lead.
std::string other_use(const std::vector<Parameter>& table, const Parameter& tried,
                      std::string_view text) {
    for (const Parameter& other : table)
        if (other.type != tried.type && other.type != Parameter::Type::text &&
            other.fallback.empty() && takes(other, text))
            return fmt::format("; did you mean {}={}?", other.name, printable(text));
    return "";
}

} // namespace

bool Settings::set(const Parameter& parameter, std::string_view text) {
    const std::string kept = parameter.choices.empty() ? std::string(text) : lower_case(text);
    return values_.try_emplace(parameter.name, Value{kept, parameter.parse(text)}).second;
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
        const std::string_view value = trim(is_bare ? item : item.substr(equals + 1));
        bool is_new = false;
        try {
            is_new = settings.set(parameter, value);
        } catch (const Error& error) {
            throw Error(error.fault(), "{}{}", error.what(),
                        is_bare ? other_use(table, parameter, value) : "");
        }
        if (!is_new)
            throw Error(Fault::usage, "{} is given twice", parameter.name);
    }
    for (const Parameter& parameter : table)
        if (!parameter.fallback.empty())
            settings.set(parameter, parameter.fallback);
    return settings;
}

} // namespace clfilter
