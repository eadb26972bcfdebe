#include "codec/tiff_tags/values.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

namespace clfilter {
namespace {

enum Type { uint8 = 1, ascii = 2, uint16 = 3, rational = 5, float32 = 11, float64 = 12 };

} // namespace

std::vector<double> numbers_in(const TiffValue& value) {
    std::vector<double> numbers;
    const std::size_t size = value.count == 0 ? 0 : value.bytes.size() / value.count;
    for (std::size_t i = 0; size > 0 && i < value.count; ++i) {
        const std::uint64_t bits = number_at(value.bytes, i * size, size, Endian::little);
        const auto low = static_cast<std::uint32_t>(bits);
        const auto high = static_cast<std::uint32_t>(bits >> 32);
        if (value.type == rational)
            numbers.push_back(high == 0 ? 0 : static_cast<double>(low) / high);
        else if (value.type == float32)
            numbers.push_back(std::bit_cast<float>(low));
        else if (value.type == float64)
            numbers.push_back(std::bit_cast<double>(bits));
        else
            numbers.push_back(static_cast<double>(bits));
    }
    return numbers;
}

std::vector<double> numbers_in(const TiffTags& tags, int tag) {
    const auto found = tags.values.find(tag);
    return found == tags.values.end() ? std::vector<double>() : numbers_in(found->second);
}

std::optional<double> number_in_text(const TiffTags& tags, int tag) {
    const auto found = tags.values.find(tag);
    std::string text(found == tags.values.end() ? "" : trim(found->second.bytes.c_str()));
    std::ranges::replace(text, ',', '.'); // As GDAL does, for writers that follow their locale.
    double number = 0;
    const char* end = text.data() + text.size();
    const auto [stop, failure] =
        std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number);
    return failure == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

TiffValue byte_value(std::string bytes) {
    return {uint8, bytes.size(), std::move(bytes)};
}

TiffValue short_value(const std::vector<int>& numbers) {
    TiffValue value{uint16, numbers.size()};
    for (const int number : numbers)
        value.bytes += number_bytes(number, 2, Endian::little);
    return value;
}

TiffValue double_value(const std::vector<double>& numbers) {
    TiffValue value{float64, numbers.size()};
    for (const double number : numbers)
        value.bytes += number_bytes(std::bit_cast<std::uint64_t>(number), 8, Endian::little);
    return value;
}

TiffValue rational_value(double number) {
    constexpr double largest = 0xFFFF'FFFF;
    number = number > 0 ? std::clamp(number, 1 / (largest - 1), largest) : 0;
    // The convergents of its continued fraction, as numerator and denominator.
    std::pair<double, double> before{1, 0};
    std::pair<double, double> best{std::floor(number), 1};
    for (double rest = number - best.first; rest > 0 && best.first / best.second != number;) {
        const double term = std::floor(1 / rest);
        rest = 1 / rest - term;
        const std::pair next{term * best.first + before.first, term * best.second + before.second};
        if (std::max(next.first, next.second) > largest)
            break;
        before = std::exchange(best, next);
    }
    return {rational, 1,
            number_bytes(static_cast<std::uint64_t>(best.first), 4, Endian::little) +
                number_bytes(static_cast<std::uint64_t>(best.second), 4, Endian::little)};
}

TiffValue text_value(std::string_view text) {
    return {ascii, text.size() + 1, std::string(text) + '\0'};
}

} // namespace clfilter
