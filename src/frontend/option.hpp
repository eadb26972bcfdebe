#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace clfilter {

/// One row of a command's option table. The targets of the functions below must outlive it.
struct Option {
    std::string names; ///< Such as "-o,--output".
    std::string value; ///< What help calls its value; empty for a flag.
    std::string help;
    /// Called for each time that it is given. A wrong value is a usage Error that says what it
    /// "must be", and the option's name is put before that.
    std::function<void(const std::string&)> take;
    bool repeats = false;
    /// Values that a shell may offer, where `value` does not list them as "a|b|c".
    std::vector<std::string> offers;
    std::string heading; ///< If set, help begins a group of options with it.
    /// For a flag: what help calls a value that may follow it after an equals sign.
    std::string optional_value;

    /// Each of `names`, the longest last.
    [[nodiscard]] std::vector<std::string> name_list() const;
};

using Options = std::vector<Option>;

Options operator+(Options first, Options second);

/// With `heading` on the first.
Options headed(std::string heading, Options options);

Option flag_option(std::string names, std::string help, bool& target);
Option text_option(std::string names, std::string value, std::string help, std::string& target);
Option list_option(std::string names, std::string value, std::string help,
                   std::vector<std::string>& target);

/// For an option's `take`. Unless it `holds`, a usage Error: "must be WHAT, not 'TEXT'".
void expect_value(bool holds, std::string_view what, const std::string& text);
std::int64_t integer_value(const std::string& text, std::int64_t lowest, std::int64_t highest);
/// The index of `text` in `choices`.
int choice_value(const std::string& text, std::span<const char* const> choices);
/// "a|b|c"
std::string choice_list(std::span<const char* const> choices);

/// `target` is an integer, or an optional one.
template <typename Integer, typename Target>
Option integer_option(std::string names, std::string help, Integer lowest, Integer highest,
                      Target& target) {
    return {std::move(names), "N", std::move(help), [=, &target](const std::string& text) {
                target = static_cast<Integer>(integer_value(text, lowest, highest));
            }};
}

/// `target` is an `Enum` whose values are named by `choices`, or an optional one.
template <typename Enum, typename Target>
Option choice_option(std::string names, std::string help, std::span<const char* const> choices,
                     Target& target) {
    return {std::move(names), choice_list(choices), std::move(help),
            [=, &target](const std::string& text) {
                target = static_cast<Enum>(choice_value(text, choices));
            }};
}

} // namespace clfilter
