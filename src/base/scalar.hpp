#pragma once

#include "base/exact_number.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace clfilter {

/// OpenCL C's numeric types. The values are those of kernels/engine/forms.cl.
enum class Scalar { u8, i8, u16, i16, u32, i32, u64, i64, f16, f32, f64 };
inline constexpr std::array scalar_names{"uchar", "char", "ushort", "short", "uint",  "int",
                                         "ulong", "long", "half",   "float", "double"};

using Bytes = std::vector<std::uint8_t>;

constexpr bool is_real(Scalar type) {
    return type >= Scalar::f16;
}

/// Of an integer type.
constexpr bool is_signed(Scalar type) {
    return static_cast<int>(type) % 2 == 1;
}

constexpr std::size_t size_of(Scalar type) {
    const int index = static_cast<int>(type);
    return std::size_t{1} << (is_real(type) ? index - 7 : index / 2);
}

/// The type of `T`, or of its elements if it is a `std::array`.
template <typename T>
constexpr Scalar scalar_of() {
    if constexpr (std::is_same_v<T, float>)
        return Scalar::f32;
    else if constexpr (std::is_integral_v<T>)
        return static_cast<Scalar>(2 * std::countr_zero(sizeof(T)) + (std::is_signed_v<T> ? 1 : 0));
    else
        return scalar_of<typename T::value_type>();
}

/// Whether `value` is in the type's range, and whole if it has to be.
bool fits(Number value, Scalar type);
/// Integers wrap around, and reals round to nearest.
void append_scalar(Bytes& bytes, Number value, Scalar type);
Number scalar_at(std::span<const std::uint8_t> bytes, std::size_t index, Scalar type);

} // namespace clfilter
