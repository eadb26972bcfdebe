#include "base/scalar.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

// Only little-endian devices are used, so the low bytes of a word come first.

namespace clfilter {
namespace {

constexpr double largest_half = 65504;

std::uint64_t half_bits(double value) {
    const double size = std::min(std::abs(value), largest_half);
    const int exponent = size == 0 ? -14 : std::max(std::ilogb(size), -14);
    // The leading one, and a carry from rounding, both add to the exponent's field.
    const auto digits = std::llrint(std::ldexp(size, 10 - exponent));
    return (value < 0 ? 0x8000 : 0) + (exponent + 14) * 1024 + digits;
}

double half_value(std::uint64_t bits) {
    const auto field = static_cast<int>(bits >> 10 & 31);
    const auto digits = static_cast<double>(bits & 1023);
    using Limits = std::numeric_limits<double>;
    const double size = field == 31  ? (digits == 0 ? Limits::infinity() : Limits::quiet_NaN())
                        : field == 0 ? std::ldexp(digits, -24)
                                     : std::ldexp(digits + 1024, field - 25);
    return (bits & 0x8000) != 0 ? -size : size;
}

} // namespace

bool fits(Number value, Scalar type) {
    if (is_real(type))
        return std::abs(value.real()) <= (type == Scalar::f16 ? largest_half
                                          : type == Scalar::f32
                                              ? std::numeric_limits<float>::max()
                                              : std::numeric_limits<double>::max());
    const double end = std::ldexp(1.0, static_cast<int>(8 * size_of(type)) - is_signed(type));
    return value.is_whole() && value < end && value >= (is_signed(type) ? -end : 0);
}

void append_scalar(Bytes& bytes, Number value, Scalar type) {
    const std::uint64_t bits =
        type == Scalar::f16   ? half_bits(value.real())
        : type == Scalar::f32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
        : type == Scalar::f64 ? std::bit_cast<std::uint64_t>(static_cast<double>(value))
                              : static_cast<std::uint64_t>(value);
    for (std::size_t byte = 0; byte < size_of(type); ++byte)
        bytes.push_back(static_cast<std::uint8_t>(bits >> 8 * byte));
}

Number scalar_at(std::span<const std::uint8_t> bytes, std::size_t index, Scalar type) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[index * size_of(type)], size_of(type));
    if (type == Scalar::f16)
        return half_value(bits);
    if (is_real(type))
        return type == Scalar::f32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                   : std::bit_cast<double>(bits);
    if (!is_signed(type))
        return static_cast<Number>(bits);
    const std::size_t spare = 64 - 8 * size_of(type);
    return static_cast<Number>(static_cast<std::int64_t>(bits << spare) >> spare);
}

} // namespace clfilter
