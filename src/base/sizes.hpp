#pragma once

#include "base/error.hpp"

#include <concepts>
#include <cstddef>

namespace clfilter {

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t mebibyte = 1024 * kibibyte;

template <std::integral T>
constexpr T divide_up(T value, T divisor) {
    return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <std::integral T>
constexpr T round_up(T value, T multiple) {
    return divide_up(value, multiple) * multiple;
}

/// The product of two sizes, of which at least one came from a file or a user.
inline std::size_t checked_product(std::size_t a, std::size_t b) {
    std::size_t product = 0;
    if (__builtin_mul_overflow(a, b, &product))
        throw Error(Fault::file, "{} x {} bytes is more than this machine can address", a, b);
    return product;
}

} // namespace clfilter
