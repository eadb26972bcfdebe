#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace clfilter {

/// One row of a filter's parameter table. Parsing, help and docs all come from it.
struct Parameter {
    enum class Type { choice };

    std::string name;
    Type type = Type::choice;
    std::string fallback; ///< The default, as a user would type it.
    std::string help;
    std::vector<std::string> choices;

    /// The first of `choices` is the default.
    static Parameter choice(std::string name, std::vector<std::string> choices, std::string help);

    /// What may be typed, such as "8 or 4".
    [[nodiscard]] std::string accepts() const;
};

/// The checked value of each parameter of one filter in a chain.
class Settings {
public:
    /// Reads what follows a filter's name: items `key=value`, and bare values for the parameters in
    /// their order. A usage Error for anything that the table does not allow.
    static Settings parse(const std::vector<Parameter>& table,
                          const std::vector<std::string_view>& items);

    [[nodiscard]] const std::string& text(const std::string& name) const {
        return values_.at(name);
    }

private:
    std::map<std::string, std::string> values_;
};

} // namespace clfilter
