#pragma once

#include "filters/parameter.hpp"

#include <any>
#include <map>

namespace clfilter {

/// The checked value of each parameter of one filter in a chain.
class Settings {
public:
    /// Reads what follows a filter's name: items `key=value`, and bare values for the parameters in
    /// their order. A usage Error for anything that the table does not allow.
    static Settings parse(const std::vector<Parameter>& table,
                          const std::vector<std::string_view>& items);

    /// Whether it was given or has a default.
    [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
    [[nodiscard]] const std::string& text(const std::string& name) const {
        return values_.at(name).text;
    }
    [[nodiscard]] const std::vector<double>& numbers(const std::string& name) const {
        return values_.at(name).numbers;
    }
    [[nodiscard]] double real(const std::string& name) const { return numbers(name).at(0); }
    [[nodiscard]] int integer(const std::string& name) const {
        return static_cast<int>(real(name));
    }

    /// What the filter's `prepare` made of the values, such as the content of a file.
    std::any prepared;

private:
    struct Value {
        std::string text;
        std::vector<double> numbers;
    };

    bool set(const Parameter& parameter, std::string_view text,
             std::span<const Parameter> others = {});

    std::map<std::string, Value> values_;
};

} // namespace clfilter
