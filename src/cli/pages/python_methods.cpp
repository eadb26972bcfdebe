#include "cli/pages/python_methods.hpp"

#include "base/text.hpp"
#include "cli/help.hpp"
#include "filters/catalog.hpp"

namespace clfilter {
namespace {

std::string python_name(std::string name) {
    std::ranges::replace(name, '-', '_');
    return is_among(name, {"from", "in", "with", "as", "lambda", "global"}) ? name + "_" : name;
}

std::string type_of(const Parameter& parameter) {
    using enum Parameter::Type;
    std::vector<std::string> words;
    words.reserve(parameter.choices.size() + parameter.synonyms.size());
    for (const std::string& word : parameter.choices)
        words.push_back(word.find_first_not_of("0123456789") == word.npos ? word
                                                                          : '"' + word + '"');
    for (const auto& [word, meant] : parameter.synonyms)
        words.push_back('"' + word + '"');
    const std::string literal = "Literal[" + join(words, ", ") + "]";
    const std::string or_word = words.empty() ? "" : " | " + literal;
    switch (parameter.type) {
    case choice:
        return words.size() == 2 && parameter.recognizes("yes") ? "bool" : literal;
    case integer:
        return "int" + or_word;
    case real:
        return parameter.takes_percent ? "float | str" : "float" + or_word;
    case level:
        return "float | str";
    case list:
        return "ArrayLike";
    case size:
        return "tuple[int, int] | str";
    case colour:
        return "str | float | Sequence[float]";
    case text:
        break;
    }
    if (parameter.is_prose)
        return "str";
    return parameter.paths == Parameter::Paths::several ? "Path | Sequence[Path]" : "Path";
}

std::string help_of(const Filter& filter) {
    std::string text = help_row("", 8, filter.summary + ".");
    if (!filter.details.empty())
        text += "\n" + help_row("", 8, filter.details);
    text += filter.parameters().empty() ? "" : "\n";
    for (const Parameter& parameter : filter.parameters())
        text += help_row(
            "        " + python_name(parameter.name) + ":", 24,
            fmt::format(
                "{}. It is {}{}.", parameter.help,
                parameter.type == Parameter::Type::size ? "(width, height)" : parameter.accepts(),
                parameter.default_value.empty() ? "" : "; by default " + parameter.default_value));
    return text.substr(8);
}

std::string method_of(const Filter& filter) {
    std::string heading;
    std::string values;
    for (const Parameter& parameter : filter.parameters()) {
        const std::string name = python_name(parameter.name);
        // Without its name, such a value may hold colons.
        const bool is_bare = heading.empty() && parameter.type == Parameter::Type::text &&
                             (filter.parameters().size() == 1 || parameter.is_prose ||
                              parameter.paths == Parameter::Paths::one);
        heading += fmt::format("        {}: {} | None = None,\n", name, type_of(parameter));
        values += fmt::format("            (\"{}\", {}),\n", is_bare ? "" : parameter.name,
                              parameter.type == Parameter::Type::size ? "_size(" + name + ")"
                              : parameter.is_prose                    ? "_prose(" + name + ")"
                                                                      : name);
    }
    return fmt::format("\n    def {}(\n        self: _Chain,\n{}    ) -> _Chain:\n        "
                       "r\"\"\"{}        \"\"\"\n"
                       "        return self._with_filter(\n            \"{}\",\n{}        )\n",
                       python_name(filter.name), heading, help_of(filter), filter.name, values);
}

} // namespace

std::string python_methods() {
    std::string text;
    for (const auto& filter : catalog())
        text += method_of(*filter);
    return text;
}

} // namespace clfilter
