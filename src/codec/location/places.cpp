#include "codec/location/places.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace clfilter {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view small_letters = "abcdefghijklmnopqrstuvwxyz";

bool is_letter(std::string_view text, std::size_t at) {
    return at < text.size() && small_letters.find(text[at]) != nowhere;
}

bool is_digit(std::string_view text, std::size_t at) {
    return at < text.size() && decimal_digits.find(text[at]) != nowhere;
}

/// Whether `test(start, end)` holds for any unbroken run of these `characters`.
template <typename Test>
bool any_run(std::string_view text, std::string_view characters, Test test) {
    for (std::size_t at = 0; (at = text.find_first_of(characters, at)) != nowhere;) {
        const std::size_t end = std::min(text.find_first_not_of(characters, at), text.size());
        if (test(at, end))
            return true;
        at = end;
    }
    return false;
}

bool is_coordinate_word(std::string_view word) {
    constexpr auto parts = std::to_array<std::string_view>(
        {"gps", "latitude", "longitude", "longtitude", "altitude", "easting", "northing"});
    constexpr auto wholes =
        std::to_array<std::string_view>({"lat", "lon", "lng", "geo", "geohash", "utm", "mgrs"});
    return std::ranges::any_of(parts, [&](auto part) { return word.find(part) != nowhere; }) ||
           std::ranges::count(wholes, word) > 0;
}

/// Binary data, and its hexadecimal or base-64 form.
bool is_coded(std::string_view lower) {
    constexpr std::size_t longest_word = 64;
    const auto is_control = [](unsigned char c) {
        return c < ' ' && c != 0 && c != '\x1B' && !is_blank(c);
    };
    return std::ranges::any_of(lower, is_control) ||
           any_run(lower, "abcdefghijklmnopqrstuvwxyz0123456789+=",
                   [](std::size_t start, std::size_t end) { return end - start > longest_word; });
}

/// As in "lat=48", or "GPSLatitude": "N 48".
bool has_named_coordinate(std::string_view lower) {
    constexpr std::size_t longest_gap = 8;
    return any_run(lower, small_letters, [&](std::size_t start, std::size_t end) {
        return is_coordinate_word(lower.substr(start, end - start)) &&
               lower.substr(end, longest_gap).find_first_of(decimal_digits) != nowhere;
    });
}

/// Whether the digits at `start` follow a decimal mark, and are not the year of "31.12.2026".
bool are_decimals(std::string_view text, std::size_t start) {
    if (start < 2 || !is_digit(text, start - 2) ||
        (text[start - 1] != '.' && text[start - 1] != ','))
        return false;
    const std::size_t before = text.find_last_not_of(decimal_digits, start - 2);
    return before == nowhere || text[before] != '.' || !is_digit(text, before - 1);
}

/// As in "48.858, 2.294", "48°51'" or "4851.46,N".
bool has_bare_coordinates(std::string_view lower) {
    constexpr std::size_t fewest_decimals = 3;
    constexpr std::size_t longest_gap = 16;
    std::size_t last_fraction = nowhere;
    return any_run(lower, decimal_digits, [&](std::size_t start, std::size_t end) {
        const bool is_fraction = are_decimals(lower, start);
        if (is_fraction && end - start >= fewest_decimals) {
            if (last_fraction != nowhere && start - last_fraction <= longest_gap)
                return true;
            last_fraction = end;
        }
        std::string_view rest = lower.substr(end, longest_gap);
        bool has_degrees = false;
        for (const std::string_view sign : {"\xC2\xB0", "\xC2\xBA", "\xB0", " deg"}) {
            if (!has_degrees && rest.starts_with(sign)) {
                has_degrees = true;
                rest.remove_prefix(sign.size());
            }
        }
        rest.remove_prefix(std::min(rest.find_first_not_of(" ,"), rest.size()));
        const bool has_hemisphere = rest.find_first_of("ns") == 0 && !is_letter(rest, 1);
        // "0.125 s" is a time, and has too few digits before its point or after it.
        const bool is_precise = is_fraction && start >= 3 && is_digit(lower, start - 3);
        return has_degrees ? has_hemisphere || is_digit(rest, 0)
                           : has_hemisphere && is_precise && end - start >= 2;
    });
}

bool has_word(std::string_view lower, std::string_view word) {
    for (std::size_t at = 0; (at = lower.find(word, at)) != nowhere; ++at)
        if (!is_letter(lower, at - 1) && !is_letter(lower, at + word.size()))
            return true;
    return false;
}

} // namespace

bool may_name_place(std::string_view name) {
    constexpr auto parts = std::to_array<std::string_view>({"location", "country", "address"});
    const std::string lower = lower_case(name);
    return any_run(lower, small_letters, [&](std::size_t start, std::size_t end) {
        const std::string_view word = std::string_view(lower).substr(start, end - start);
        return is_coordinate_word(word) || word == "city" || word == "place" ||
               std::ranges::any_of(parts, [&](auto part) { return word.find(part) != nowhere; });
    });
}

void Places::note(std::string_view name) {
    constexpr std::size_t most_names = 64;
    constexpr std::size_t shortest = 3;
    constexpr std::size_t longest = 128;
    name = trim(name.substr(0, name.find('\0')));
    if (name.size() >= shortest && name.size() <= longest && names_.size() < most_names)
        names_.push_back(lower_case(name));
}

bool Places::are_told_by(std::string_view text) const {
    std::string lower = lower_case(text);
    std::erase(lower, '\0');
    return is_coded(lower) || has_named_coordinate(lower) || has_bare_coordinates(lower) ||
           std::ranges::any_of(names_, [&](const auto& name) { return has_word(lower, name); });
}

} // namespace clfilter
