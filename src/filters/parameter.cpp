#include "filters/parameter.hpp"

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "image/pixel_format.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

using Numbers = std::optional<std::vector<double>>;

Numbers parse_list(std::string_view text, double lowest, double highest) {
    std::vector<double> numbers;
    for (const std::string_view item : split(text, ',')) {
        const auto number = parse_real(trim(item));
        if (!number || *number < lowest || *number > highest)
            return std::nullopt;
        numbers.push_back(*number);
    }
    return numbers;
}

Numbers parse_colour(const std::string& text, bool takes_classes = false) {
    if (const auto number = parse_integer(text); takes_classes && number) {
        constexpr std::int64_t last_exact = std::int64_t{1} << 53;
        return *number < -last_exact || *number > last_exact
                   ? std::nullopt
                   : Numbers(std::vector(3, static_cast<double>(*number)));
    }
    for (const auto& [name, levels] : {std::pair{"white", "255"},
                                       {"black", "0"},
                                       {"gray", "128"},
                                       {"red", "255,0,0"},
                                       {"green", "0,128,0"},
                                       {"blue", "0,0,255"}})
        if (text == name)
            return parse_colour(levels);
    const std::string digits = text.starts_with('#') ? text.substr(1) : text;
    const bool is_hex = digits.size() == 6 || (digits.size() == 3 && digits != text);
    if (is_hex && digits.find_first_not_of("0123456789abcdef") == std::string::npos) {
        const std::size_t each = digits.size() / 3;
        std::vector<double> levels;
        for (std::size_t at = 0; at < digits.size(); at += each)
            levels.push_back(std::stoi(digits.substr(at, each), nullptr, 16) *
                             (each == 1 ? 17 : 1));
        return levels;
    }
    Numbers levels = parse_list(text, 0, 255);
    if (levels && levels->size() == 1)
        levels->resize(3, double{levels->front()});
    return levels && levels->size() == 3 ? levels : std::nullopt;
}

Numbers parse_level(const Parameter& parameter, std::string_view text) {
    if (text.ends_with("raw")) {
        // A width or a strength is positive, and its square must be a float.
        const bool is_width = parameter.lowest > 0;
        const auto value = parse_real(text.substr(0, text.size() - 3));
        if (!value || *value < (is_width ? 1e-12 : -3e38) || *value > (is_width ? 1e12 : 3e38))
            return std::nullopt;
        return std::vector{*value, 1.0};
    }
    const bool is_percent = text.ends_with('%');
    auto value = parse_real(text.substr(0, text.size() - (is_percent ? 1 : 0)));
    if (value && is_percent)
        value = *value * 255 / 100;
    if (!value || *value < parameter.lowest || *value > parameter.highest)
        return std::nullopt;
    return std::vector{*value, 0.0};
}

Numbers parse_as(const Parameter& parameter, std::string_view text) {
    using Type = Parameter::Type;
    std::string lower = american(lower_case(text));
    for (const auto& [synonym, choice] : parameter.synonyms)
        if (lower == synonym)
            lower = choice;
    const auto word = std::ranges::find(parameter.choices, lower, american);
    if (word != parameter.choices.end() && parameter.type == Type::choice)
        return std::vector{static_cast<double>(word - parameter.choices.begin())};
    if (word != parameter.choices.end() && !parse_real(text))
        return std::vector<double>(parameter.type == Type::colour ? 4 : 0);
    if (parameter.takes_percent && text.ends_with('%')) {
        Numbers factor = parse_list(text.substr(0, text.size() - 1), 100 * parameter.lowest,
                                    100 * parameter.highest);
        return factor && factor->size() == 1 ? Numbers(std::vector{factor->front() / 100})
                                             : std::nullopt;
    }
    if (parameter.type == Type::text && !text.empty())
        return std::vector<double>{};
    if (parameter.type == Type::colour)
        return parse_colour(lower, parameter.takes_classes);
    if (parameter.type == Type::level)
        return parse_level(parameter, lower);
    if (parameter.type == Type::size) {
        const auto sides = parse_size(text);
        if (sides && std::max(sides->first, sides->second) <= parameter.highest)
            return std::vector{static_cast<double>(sides->first),
                               static_cast<double>(sides->second)};
        return std::nullopt;
    }
    Numbers numbers = parse_list(text, parameter.lowest, parameter.highest);
    const bool single = numbers && numbers->size() == 1;
    if (parameter.type == Type::list || (parameter.type == Type::real && single) ||
        (parameter.type == Type::integer && single &&
         numbers->front() == std::floor(numbers->front())))
        return numbers;
    return std::nullopt;
}

/// A bare value may be meant for another parameter, as in resize:0.5. One of the same type would
/// differ only in its range, which is no lead.
std::string other_use(std::span<const Parameter> others, const Parameter& tried,
                      std::string_view text) {
    for (const Parameter& other : others)
        if (other.type != tried.type && other.type != Parameter::Type::text &&
            other.default_value.empty() && parse_as(other, text))
            return fmt::format("; did you mean {}={}?", other.name, printable(text));
    return "";
}

} // namespace

Parameter Parameter::choice(std::string name, std::vector<std::string> choices, std::string help) {
    return {std::move(name), Type::choice, choices.front(), std::move(help), choices};
}

Parameter Parameter::integer(std::string name, int lowest, int highest, std::string default_value,
                             std::string help) {
    return {std::move(name),
            Type::integer,
            std::move(default_value),
            std::move(help),
            {},
            static_cast<double>(lowest),
            static_cast<double>(highest)};
}

Parameter Parameter::real(std::string name, double lowest, double highest,
                          std::string default_value, std::string help) {
    return {std::move(name), Type::real, std::move(default_value), std::move(help), {},
            lowest,          highest};
}

Parameter Parameter::level(std::string name, double lowest, double highest,
                           std::string default_value, std::string help) {
    return {std::move(name), Type::level, std::move(default_value), std::move(help), {},
            lowest,          highest};
}

Parameter Parameter::path(std::string name, std::string help, Paths paths) {
    return {.name = std::move(name), .help = std::move(help), .paths = paths};
}

Parameter Parameter::list(std::string name, double lowest, double highest, std::string help) {
    return {std::move(name), Type::list, "", std::move(help), {}, lowest, highest};
}

Parameter Parameter::size(std::string name, std::string help) {
    return {std::move(name), Type::size, "", std::move(help), {}, 1, longest_side};
}

Parameter Parameter::background(std::string name, std::string help) {
    return {.name = std::move(name),
            .type = Type::colour,
            .help = std::move(help),
            .choices = {"transparent"},
            .synonyms = {{"none", "transparent"}},
            .other_names = {"background", "color", "fill"}};
}

bool Parameter::is_called(std::string_view word) const {
    return american(word) == american(name) || std::ranges::count(other_names, american(word)) > 0;
}

bool Parameter::takes(std::string_view text) const {
    return parse_as(*this, text).has_value();
}

bool Parameter::recognizes(std::string_view text) const {
    const bool is_telling = type == Type::choice || type == Type::size || type == Type::colour ||
                            (takes_percent && text.ends_with('%'));
    return is_telling && !parse_real(text) && takes(text);
}

std::string Parameter::accepts() const {
    std::vector<std::string> forms = choices;
    const std::string range = fmt::format("from {:.10g} to {:.10g}", lowest, highest);
    switch (type) {
    case Type::choice:
        break;
    case Type::integer:
        forms.push_back("a whole number " + range);
        break;
    case Type::real:
        forms.push_back("a number " + range);
        if (takes_percent)
            forms.emplace_back("N%");
        break;
    case Type::level:
        forms.insert(forms.end(), {"a number " + range, "N% of white", "Nraw in stored values"});
        break;
    case Type::list:
        return "numbers " + range + ", separated by commas";
    case Type::size:
        return "WIDTHxHEIGHT, each " + range;
    case Type::colour:
        forms.insert(forms.end(), {"white", "black", "gray", "red", "green", "blue", "#RRGGBB",
                                   "R,G,B", "one level"});
        break;
    case Type::text:
        return "text";
    }
    return one_of(forms);
}

std::vector<double> Parameter::parse(std::string_view text,
                                     std::span<const Parameter> others) const {
    if (Numbers numbers = parse_as(*this, text))
        return *numbers;
    if (text.empty())
        throw Error(Fault::usage, "{} needs a value", name);
    std::string with_point(text);
    std::replace(with_point.begin(), with_point.end(), ',', '.');
    std::string hint = parse_real(text) ? "" : suggestion(text, choices);
    if ((type == Type::real || type == Type::level) && parse_real(with_point) && with_point != text)
        hint = "; decimals take a point, as in " + with_point;
    if (type == Type::size && parse_integer(text))
        hint = fmt::format("; did you mean {0}x{0}?", text);
    hint += other_use(others, *this, text);
    if (hint.empty() && others.size() > 1 && !parse_real(text)) {
        std::vector<std::string> keys;
        for (const Parameter& other : others)
            if (&other != this)
                keys.push_back(other.name + "=");
        hint = "; if it is meant for another parameter, put " + one_of(keys) + " before it";
    }
    throw Error(Fault::usage, "{} must be {}, not {}{}", name, accepts(), quote(text), hint);
}

} // namespace clfilter
