#pragma once

#include "base/text.hpp"
#include "filters/parameter.hpp"
#include "image/pixel_format.hpp"

#include <functional>
#include <optional>
#include <stdexcept>

namespace clfilter {

/// What was given for a parameter, checked: see `Parameter::parse` for the numbers.
struct Value {
    std::string text;
    std::vector<double> numbers;
    bool is_default = false;
    std::vector<std::string> paths; ///< Those that `text` lists, if it may have several.
};

/// A brightness, or a difference of two: in levels from 0 to 255, or in stored values.
struct Level {
    double number = 0;
    bool is_raw = false;

    [[nodiscard]] double stored(PixelFormat format) const {
        return is_raw ? number : number * format.unit();
    }
    [[nodiscard]] double levels(PixelFormat format) const {
        return is_raw ? number / format.unit() : number;
    }
};

/// One for each parameter of a table; nothing if it was not given and has no default.
using Values = std::vector<std::optional<Value>>;

/// Reads what follows a filter's name: items `key=value`, and bare values for the parameters in
/// their order, or for the only one that has such a word or form. Relative paths start from
/// `folder`. A usage Error for anything that the table does not allow.
Values parse_values(const std::vector<Parameter>& table, std::string_view text,
                    const std::string& folder = "");

/// A parameter, and the member of a filter's settings that takes its value:
/// - `int`, `double` or `Level` for a number, in a `std::optional` if it has no default or may be a
/// word;
/// - `bool` for a choice of yes and no;
/// - an enum with the choices in their order, in a `std::optional` to see whether it was given;
/// - `std::vector<std::string>` for several paths;
/// - `std::vector<double>` for a list, a size or a colour, and `std::string` for text. These stay
///   empty if nothing is given.
template <typename Settings>
struct Setting {
    Parameter parameter;
    std::function<void(Settings&, const Value&)> assign;

    template <typename T>
    Setting(T Settings::*member, Parameter described)
        : parameter(std::move(described)), assign([member](Settings& settings, const Value& value) {
              take(settings.*member, value);
          }) {
        if (!suits(T{}, false))
            throw std::logic_error("the type of a setting does not suit " + parameter.name);
    }

private:
    template <typename T>
    static void take(T& member, const Value& value) {
        if constexpr (std::is_same_v<T, std::string>)
            member = value.text;
        else if constexpr (std::is_same_v<T, std::vector<double>>)
            member = value.numbers;
        else if constexpr (std::is_same_v<T, std::vector<std::string>>)
            member = value.paths;
        else if constexpr (std::is_same_v<T, Level>)
            member = {value.numbers[0], value.numbers[1] != 0};
        else if constexpr (std::is_same_v<T, bool>)
            member = lower_case(value.text) == "yes";
        else if constexpr (std::is_enum_v<T>)
            member = static_cast<T>(static_cast<int>(value.numbers[0]));
        else if constexpr (std::is_arithmetic_v<T>)
            member = static_cast<T>(value.numbers[0]);
        else if (!value.numbers.empty() && !value.is_default)
            take(member.emplace(), value);
    }

    template <typename T>
    [[nodiscard]] bool suits(const T& /*member*/, bool is_optional) const {
        using Type = Parameter::Type;
        const Type type = parameter.type;
        if constexpr (std::is_same_v<T, std::string>)
            return type == Type::text;
        else if constexpr (std::is_same_v<T, std::vector<double>>)
            return type == Type::list || type == Type::size || type == Type::colour;
        else if constexpr (std::is_same_v<T, std::vector<std::string>>)
            return parameter.paths == Parameter::Paths::several;
        else if constexpr (std::is_same_v<T, Level>)
            return type == Type::level && (is_optional || !parameter.default_value.empty());
        else if constexpr (std::is_same_v<T, bool>)
            return parameter.choices.size() == 2 && parameter.recognizes("yes");
        else if constexpr (std::is_enum_v<T>)
            return type == Type::choice;
        else if constexpr (std::is_arithmetic_v<T>)
            return type == (std::is_integral_v<T> ? Type::integer : Type::real) &&
                   (is_optional || (!parameter.default_value.empty() && parameter.choices.empty()));
        else
            return suits(typename T::value_type{}, true);
    }
};

} // namespace clfilter
