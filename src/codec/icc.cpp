#include "codec/icc.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "image/colour/chunks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace clfilter {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t header_size = 128;
constexpr std::size_t tag_entry_size = 12;

std::string_view tag_data(std::string_view profile, std::string_view name) {
    constexpr std::uint32_t most_tags = 1000;
    for (std::size_t i = 0; i < std::min(big_endian(profile, header_size, 4), most_tags); ++i) {
        const std::size_t entry = header_size + 4 + i * tag_entry_size;
        if (const std::size_t start = big_endian(profile, entry + 4, 4);
            start != 0 && start < profile.size() && profile.substr(entry, 4) == name)
            return profile.substr(start, big_endian(profile, entry + 8, 4));
    }
    return {};
}

/// The light, from 0 to 1, that a tone `curve` gives for `x`; not a number if it is no curve.
double light(std::string_view curve, double x) {
    if (curve.starts_with("curv")) {
        const std::size_t count = big_endian(curve, 8, 4);
        const auto entry = [&](std::size_t i) { return big_endian(curve, 12 + 2 * i, 2); };
        if (count < 2)
            return count == 0 ? x : std::pow(x, entry(0) / 256.0);
        const double place = x * static_cast<double>(count - 1);
        const auto below = static_cast<std::size_t>(place);
        return std::lerp(entry(below), entry(below + 1), place - std::floor(place)) / 65535;
    }
    if (!curve.starts_with("para"))
        return NAN;
    std::array<double, 7> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i)
        numbers[i] = static_cast<std::int32_t>(big_endian(curve, 12 + 4 * i, 4)) / 65536.0;
    const auto [g, a, b, c, d, e, f] = numbers;
    const double power = std::pow(std::max(a * x + b, 0.0), g);
    switch (big_endian(curve, 8, 2)) {
    case 0:
        return std::pow(x, g);
    case 1:
        return power;
    case 2:
        return power + c;
    case 3:
        return x >= d ? power : c * x;
    default:
        return x >= d ? power + e : c * x + f;
    }
}

/// Whether `curve` is everywhere within one 8-bit level of `level_at`.
template <typename Level>
bool follows(std::string_view curve, Level level_at) {
    constexpr int steps = 32;
    for (int i = 0; i <= steps; ++i) {
        const double x = 1.0 * i / steps;
        if (!(std::abs(srgb_from_light(light(curve, x)) - level_at(x)) <= 1.0 / 255))
            return false;
    }
    return true;
}

/// Empty if the profile has none, or if its three colours differ.
std::string_view grey_curve(std::string_view profile) {
    if (profile_space(profile) == "GRAY")
        return tag_data(profile, "kTRC");
    const std::string_view green = tag_data(profile, "gTRC");
    const auto level = [&](double x) { return srgb_from_light(light(green, x)); };
    return follows(tag_data(profile, "rTRC"), level) && follows(tag_data(profile, "bTRC"), level)
               ? green
               : "";
}

std::string four_bytes(std::size_t value) {
    return number_bytes(value, 4, Endian::big);
}

} // namespace

std::string_view profile_space(std::string_view profile) {
    return profile.size() >= 20 ? profile.substr(16, 4) : "";
}

bool has_srgb_greys(std::string_view profile) {
    if (const std::string_view curve = grey_curve(profile); !curve.empty())
        return follows(curve, [](double x) { return x; });
    // The ICC's own sRGB profiles of version 4 have tables in place of curves.
    return tag_data(profile, "gTRC").empty() &&
           tag_data(profile, "desc").find("\0s\0R\0G\0B"sv) != std::string_view::npos;
}

std::string grey_profile_of(std::string_view profile) {
    const std::string_view curve = grey_curve(profile);
    if (curve.empty() || profile.substr(20, 4) != "XYZ ")
        return "";
    const std::array<std::pair<std::string_view, std::string_view>, 4> tags{{
        {"desc", tag_data(profile, "desc")},
        {"cprt", tag_data(profile, "cprt")},
        {"wtpt", tag_data(profile, "wtpt")},
        {"kTRC", curve},
    }};
    const auto count = static_cast<std::size_t>(
        std::ranges::count_if(tags, [](const auto& each) { return !each.second.empty(); }));
    std::string result = std::string(profile.substr(0, header_size)) + four_bytes(count);
    const std::size_t start = result.size() + count * tag_entry_size;
    std::string values;
    for (const auto& [name, data] : tags) {
        if (data.empty())
            continue;
        result.append(name)
            .append(four_bytes(start + values.size()))
            .append(four_bytes(data.size()));
        values.append(data).resize(round_up<std::size_t>(values.size(), 4));
    }
    result += values;
    constexpr std::size_t digest = 84;
    return result.replace(0, 4, four_bytes(result.size()))
        .replace(12, 8, "mntrGRAY")
        .replace(digest, 16, 16, '\0');
}

} // namespace clfilter
