#include "image/stack.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clfilter {
namespace {

/// The pages from one place of a part to the next.
int pages_inside(const Stack& stack, std::size_t part) {
    int pages = 1;
    for (std::size_t inner = part + 1; inner < stack.parts.size(); ++inner)
        pages *= stack.parts[inner].size();
    return pages;
}

} // namespace

std::optional<std::vector<int>> AxisChoice::places(int size) const {
    std::vector<bool> is_wanted(size);
    std::vector<int> wanted;
    for (const auto& [first, last] : ranges) {
        if (last > size)
            return std::nullopt;
        for (int place = first - 1; place < last; is_wanted[place++] = true)
            if (!is_wanted[place])
                wanted.push_back(place);
    }
    return wanted;
}

std::optional<int> Stack::Part::step() const {
    const int first_step = taken.size() > 1 ? taken[1] - taken[0] : 1;
    const auto is_uneven = [&](int a, int b) { return b - a != first_step; };
    if (is_merged || std::ranges::adjacent_find(taken, is_uneven) != taken.end())
        return std::nullopt;
    return first_step;
}

int Stack::pages() const {
    return parts.empty() ? 1 : parts[0].size() * pages_inside(*this, 0);
}

bool Stack::is_partial() const {
    return std::ranges::any_of(parts,
                               [](const Part& part) { return part.size() < part.whole.size; });
}

bool Stack::is_renamed() const {
    return std::ranges::any_of(parts, [](const Part& part) {
        return part.whole.size > 1 && part.letter != part.whole.letter;
    });
}

Axes Stack::file_axes() const {
    Axes axes(parts.size());
    std::ranges::transform(parts, axes.begin(), &Part::whole);
    return axes;
}

std::optional<std::size_t> Stack::find(char letter) const {
    const auto found = std::ranges::find(parts, letter, &Part::letter);
    return found == parts.end() ? std::nullopt : std::optional(found - parts.begin());
}

std::optional<std::size_t> Stack::find_or_sole(char letter) const {
    return find(parts.size() == 1 && parts[0].letter == Axis::unnamed ? Axis::unnamed : letter);
}

int Stack::size_of(char letter) const {
    const auto part = find(letter);
    return part ? parts[*part].size() : 1;
}

int Stack::place_of(int page, std::size_t part) const {
    return page / pages_inside(*this, part) % parts[part].size();
}

int Stack::file_page(int page) const {
    int found = 0;
    for (std::size_t i = 0; i < parts.size(); ++i)
        found = found * parts[i].whole.size + parts[i].file_place(place_of(page, i));
    return found;
}

Stack Stack::merged(std::size_t part) const {
    Stack result = *this;
    result.parts[part].taken = {parts[part].file_place(0)};
    result.parts[part].is_merged |= parts[part].size() > 1;
    return result;
}

int Stack::page_along(std::size_t part, int result, int place) const {
    const int inside = pages_inside(*this, part);
    return (result / inside * parts[part].size() + place) * inside + result % inside;
}

std::string Stack::in_words() const {
    std::vector<std::string> words;
    words.reserve(parts.size());
    for (const Part& part : parts)
        words.push_back(part.letter == Axis::unnamed
                            ? fmt::format("an unnamed axis of {}", part.whole.size)
                            : fmt::format("{} of {}", part.letter, part.whole.size));
    return words.empty() ? "no axis" : join(words, ", ");
}

std::optional<PageOrder> page_order(std::string_view letters, bool several_samples) {
    const std::size_t y = letters.find("yx");
    if (y == std::string_view::npos)
        return std::nullopt;
    PageOrder order{std::string(letters.substr(0, y))};
    if (const std::string_view rest = letters.substr(y + 2); !rest.empty()) {
        order.samples = rest.size() == 1 ? rest[0] : '?';
    } else if (several_samples && y > 0) {
        order = {order.pages.substr(0, y - 1), letters[y - 1], true};
    }
    const bool has_samples = order.samples == 'c' || order.samples == 's';
    if (contains(order.pages, "s") || (!has_samples && (several_samples || order.samples != 0)))
        return std::nullopt;
    return order;
}

} // namespace clfilter
