#include "frontend/option.hpp"

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace clfilter {

std::vector<std::string> Option::name_list() const {
    const auto list = split(names, ',');
    return {list.begin(), list.end()};
}

Options operator+(Options first, Options second) {
    first.insert(first.end(), std::move_iterator(second.begin()), std::move_iterator(second.end()));
    return first;
}

Options headed(std::string heading, Options options) {
    options.at(0).heading = std::move(heading);
    return options;
}

Option flag_option(std::string names, std::string help, bool& target) {
    return {std::move(names), "", std::move(help),
            [&target](const std::string&) { target = true; }};
}

Option text_option(std::string names, std::string value, std::string help, std::string& target) {
    return {std::move(names), std::move(value), std::move(help),
            [&target](const std::string& text) { target = text; }};
}

Option list_option(std::string names, std::string value, std::string help,
                   std::vector<std::string>& target) {
    return {std::move(names), std::move(value), std::move(help),
            [&target](const std::string& text) { target.push_back(text); }, true};
}

void expect_value(bool holds, std::string_view what, const std::string& text) {
    if (!holds)
        throw Error(Fault::usage, "must be {}, not {}", what, quote(text));
}

std::int64_t integer_value(const std::string& text, std::int64_t lowest, std::int64_t highest) {
    const auto value = parse_integer(text);
    expect_value(value && *value >= lowest && *value <= highest,
                 fmt::format("a whole number from {} to {}", lowest, highest), text);
    return *value;
}

int choice_value(const std::string& text, std::span<const char* const> choices) {
    const auto found = std::find(choices.begin(), choices.end(), text);
    expect_value(found != choices.end(), one_of({choices.begin(), choices.end()}), text);
    return static_cast<int>(found - choices.begin());
}

std::string choice_list(std::span<const char* const> choices) {
    return join({choices.begin(), choices.end()}, "|");
}

} // namespace clfilter
