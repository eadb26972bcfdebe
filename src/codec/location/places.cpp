#include "codec/location/places.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

#include <algorithm>
#include <utility>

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

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool is_coordinate_word(std::string_view word) {
    return contains_any(word, {"gps", "latitude", "longitude", "longtitude", "altitude", "easting",
                               "northing"}) ||
           is_among(word, {"lat", "lon", "lng", "geo", "geohash", "utm", "mgrs"});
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

/// Coordinates have many forms, but each needs digits, a link or a code. Words with a date, a time
/// and six more digits have no room for them.
bool has_room_for_coordinates(std::string lower) {
    constexpr std::size_t most_digits = 6;
    if (contains_any(lower, {"://", "///", "www."}))
        return true;
    std::ranges::replace_if(
        lower, [](char c) { return c >= '0' && c <= '9'; }, '0');
    const auto pass_over = [&](std::initializer_list<std::string_view> forms) {
        for (const std::string_view form : forms) {
            if (const std::size_t at = lower.find(form); at != nowhere) {
                lower.replace(at, form.size(), " ");
                return true;
            }
        }
        return false;
    };
    if (pass_over({"0000-00-00", "0000:00:00", "0000/00/00", "00.00.0000", "00/00/0000"}))
        pass_over({"00:00:00", "00:00"});
    const bool has_plus_code =
        any_run(lower, "0cfghjmpqrvwx+", [&](std::size_t start, std::size_t end) {
            const std::string_view run = std::string_view(lower).substr(start, end - start);
            const std::size_t plus = run.find('+');
            return plus >= 4 && plus != nowhere && plus + 2 < run.size();
        });
    return has_plus_code || std::cmp_greater(std::ranges::count(lower, '0'), most_digits);
}

/// A text in lower case and without blanks or ASCII's signs, so that "New_York" is "newyork".
struct Letters {
    explicit Letters(std::string_view text) {
        bool follows_letter = false;
        while (!text.empty()) {
            const Utf8Char first = first_utf8(text); // Any other byte is Latin-1.
            const char32_t code = folded_case(first.size > 0 ? first.code : text[0] & 0xFF);
            const bool is_plain = code >= 'a' && code <= 'z';
            if (is_plain || code >= 0x80 || is_digit(text, 0)) {
                codes += code;
                is_inside_word.push_back(is_plain && follows_letter);
            }
            follows_letter = is_plain;
            text.remove_prefix(std::max<std::size_t>(first.size, 1));
        }
        is_inside_word.push_back(false);
    }

    [[nodiscard]] bool have(const std::u32string& name) const {
        for (std::size_t at = 0; (at = codes.find(name, at)) != nowhere; ++at)
            if (!is_inside_word[at] && !is_inside_word[at + name.size()])
                return true;
        return false;
    }

    std::u32string codes;
    std::vector<bool> is_inside_word; ///< For the place before each code, and the end.
};

std::string plain_lower_case(std::string_view text) {
    std::string lower = lower_case(text);
    std::erase(lower, '\0');
    return lower;
}

} // namespace

bool may_name_place(std::string_view name) {
    const std::string lower = lower_case(name);
    return any_run(lower, small_letters, [&](std::size_t start, std::size_t end) {
        const std::string_view word = std::string_view(lower).substr(start, end - start);
        return is_coordinate_word(word) || word == "city" || word == "place" ||
               contains_any(word, {"location", "country", "address"});
    });
}

void Places::note(std::string_view names) {
    constexpr std::size_t most_names = 64;
    constexpr std::size_t shortest = 3;
    constexpr std::size_t longest = 128;
    for (const std::string_view name : split(names.substr(0, names.find('\0')), ','))
        if (trim(name).size() >= shortest && name.size() <= longest && names_.size() < most_names)
            if (Letters letters(name); !letters.codes.empty())
                names_.push_back(std::move(letters.codes));
}

void Places::note_unknown(std::string_view bytes) {
    constexpr std::size_t shortest = 4;
    const std::string lower = lower_case(bytes.substr(0, 64 * kibibyte));
    any_run(lower, small_letters, [&](std::size_t start, std::size_t end) {
        if (end - start >= shortest)
            unknown_words_.insert(lower.substr(start, end - start));
        return false;
    });
}

bool Places::are_told_by(std::string_view text) const {
    const std::string lower = plain_lower_case(text);
    if (is_coded(lower) || has_named_coordinate(lower) || has_bare_coordinates(lower))
        return true;
    const Letters letters(names_.empty() ? "" : std::string_view(lower));
    return std::ranges::any_of(names_, [&](const auto& name) { return letters.have(name); });
}

bool Places::allow(Holds kind, std::string_view text) const {
    if (kind != Holds::caption)
        return kind == Holds::fact || (kind == Holds::credit && !are_told_by(text));
    const std::string lower = plain_lower_case(text);
    return !are_told_by(text) && !has_room_for_coordinates(lower) &&
           !any_run(lower, small_letters, [&](std::size_t start, std::size_t end) {
               return unknown_words_.contains(std::string_view(lower).substr(start, end - start));
           });
}

} // namespace clfilter
