#include "image/world_file.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clfilter {

std::optional<Placement> WorldFile::parse(std::string text) {
    text = unmarked_text(std::move(text));
    std::ranges::replace_if(
        text, [](char c) { return is_blank(c) || c == '\x1A' || c == '\0'; }, ' ');
    std::ranges::replace(text, ',', '.'); // Each number stands alone, so it is a decimal comma.
    std::vector<double> numbers;
    for (const std::string_view word : split(text, ' '))
        if (!word.empty())
            numbers.push_back(parse_real(word).value_or(NAN));
    constexpr double remotest = 1e100;
    if (numbers.size() != 6 ||
        !std::ranges::all_of(numbers, [](double number) { return std::abs(number) < remotest; }) ||
        numbers[0] * numbers[3] == numbers[1] * numbers[2])
        return std::nullopt;
    return Placement{{numbers[4], numbers[5]}, {numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
}

std::string WorldFile::text_for(const Placement& placement) const {
    const Point centre = placement({0.5, 0.5});
    const auto [origin, across, down] =
        on_map.then({{centre.x - 0.5, centre.y - 0.5}, placement.across, placement.down});
    std::string text;
    for (const double number : {across.x, across.y, down.x, down.y, origin.x, origin.y})
        text += fmt::format("{}\n", number + 0.0); // Which turns -0 into 0.
    return text;
}

} // namespace clfilter
