#pragma once

#include <cmath>
#include <compare>
#include <concepts>
#include <cstdint>
#include <string>
#include <tuple>

namespace clfilter {

/// Holds a double or a 64-bit integer exactly, as the nearest double and what is left over. Sums
/// and differences of integers are exact too.
class Number {
public:
    constexpr Number() = default;
    template <typename T>
    requires std::is_arithmetic_v<T>
    constexpr Number(T value) : nearest_(static_cast<double>(value)) {
        if constexpr (std::integral<T> && sizeof(T) == 8) {
            const T low = value % T{1 << 16};
            rest_ = static_cast<double>(value - low) - nearest_ + static_cast<double>(low);
        }
    }

    /// A whole number must be in the range of `T`, but for an unsigned one, which wraps.
    template <std::integral T>
    explicit operator T() const {
        const double size = std::abs(nearest_);
        // 2^64 is the nearest double to the last thousand integers.
        const std::uint64_t bits = size < 0x1p64 ? static_cast<std::uint64_t>(size) : 0;
        return static_cast<T>((nearest_ < 0 ? 0 - bits : bits) + static_cast<std::int64_t>(rest_));
    }
    explicit operator double() const { return nearest_; }
    explicit operator float() const { return static_cast<float>(nearest_); }

    [[nodiscard]] double real() const { return nearest_; }
    [[nodiscard]] bool is_whole() const {
        return nearest_ == std::trunc(nearest_) && rest_ == std::trunc(rest_);
    }
    [[nodiscard]] Number size() const { return nearest_ < 0 ? -*this : *this; }

    friend bool operator==(const Number&, const Number&) = default;
    friend std::partial_ordering operator<=>(const Number&, const Number&) = default;

    Number operator-() const { return {Parts(), -nearest_, -rest_}; }
    friend Number operator+(Number a, Number b) {
        const Number sum = exact_sum(a.nearest_, b.nearest_);
        const double rest = sum.rest_ + a.rest_ + b.rest_;
        return rest == 0 ? Number(sum.nearest_) : exact_sum(sum.nearest_, rest);
    }
    friend Number operator-(Number a, Number b) { return a + -b; }

    /// All digits of a whole number of up to 64 bits.
    [[nodiscard]] std::string digits() const {
        return (nearest_ < 0 ? "-" : "") + std::to_string(static_cast<std::uint64_t>(size()));
    }

    static auto fields(Number& number) { return std::tie(number.nearest_, number.rest_); }

private:
    struct Parts {};
    constexpr Number(Parts /*tag*/, double nearest, double rest) : nearest_(nearest), rest_(rest) {}

    /// Knuth's sum of two.
    static Number exact_sum(double a, double b) {
        const double sum = a + b;
        const double of_b = sum - a;
        return {Parts(), sum, std::isfinite(sum) ? (a - (sum - of_b)) + (b - of_b) : 0};
    }

    double nearest_ = 0;
    double rest_ = 0;
};

} // namespace clfilter
