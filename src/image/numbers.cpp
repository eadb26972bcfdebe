#include "image/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace clfilter {
namespace {

/// Calls `use` with a zero of the C++ type. Halves have none, and come as their bits.
template <typename Use>
decltype(auto) with_number_type(Scalar type, Use use) {
    switch (type) {
    case Scalar::u8:
        return use(std::uint8_t{});
    case Scalar::i8:
        return use(std::int8_t{});
    case Scalar::u16:
    case Scalar::f16:
        return use(std::uint16_t{});
    case Scalar::i16:
        return use(std::int16_t{});
    case Scalar::u32:
        return use(std::uint32_t{});
    case Scalar::i32:
        return use(std::int32_t{});
    case Scalar::u64:
        return use(std::uint64_t{});
    case Scalar::i64:
        return use(std::int64_t{});
    case Scalar::f32:
        return use(float{});
    case Scalar::f64:
        break;
    }
    return use(double{});
}

template <typename T>
bool read_floats(Strided<const std::uint8_t> from, std::size_t count, Strided<std::uint8_t> to) {
    // Wide enough to hold both the number and the float.
    using Wide = std::conditional_t<std::is_integral_v<T> && sizeof(T) == 8, Number, double>;
    bool is_exact = true;
    for (std::size_t i = 0; i < count; ++i) {
        T number{};
        std::memcpy(&number, from.at(i), sizeof number);
        const auto value = static_cast<float>(number);
        is_exact &= static_cast<Wide>(value) == static_cast<Wide>(number) || std::isnan(value);
        std::memcpy(to.at(i), &value, sizeof value);
    }
    return is_exact;
}

template <typename T>
void write_integers(std::span<const float> from, double factor, std::uint8_t* to,
                    Clipping& clipping) {
    using Limits = std::numeric_limits<T>;
    constexpr auto lowest = static_cast<double>(Limits::lowest());
    constexpr auto highest = static_cast<double>(Limits::max());
    // The largest number may have been rounded up when it was read.
    constexpr double last_unclipped = static_cast<float>(Limits::max()) + 0.5;
    Clipping found{.samples = from.size()};
    for (const float given : from) {
        const double value = given * factor;
        found.not_numbers += std::isnan(value) ? 1 : 0;
        found.clipped += value < lowest - 0.5 || value > last_unclipped ? 1 : 0;
        const T number = value >= highest  ? Limits::max()
                         : value > lowest  ? static_cast<T>(std::rint(value))
                         : value <= lowest ? Limits::lowest()
                                           : 0;
        std::memcpy(to, &number, sizeof number);
        to += sizeof number;
    }
    clipping.add(found);
}

void write_halves(std::span<const float> from, std::uint8_t* to, Clipping& clipping) {
    Bytes halves;
    for (const float value : from) {
        if (std::isfinite(value)) {
            clipping.clipped += fits(value, Scalar::f16) ? 0 : 1;
            append_scalar(halves, value, Scalar::f16);
        } else {
            append_scalar(halves,
                          std::isnan(value) ? 0x7E00
                          : value > 0       ? 0x7C00
                                            : 0xFC00,
                          Scalar::u16);
        }
    }
    std::ranges::copy(halves, to);
}

#if defined(__x86_64__)
#define WITH_SHUFFLES [[gnu::target("ssse3")]]
bool has_shuffles() {
    return __builtin_cpu_supports("ssse3");
}
#else
#define WITH_SHUFFLES
bool has_shuffles() {
    return true;
}
#endif

/// One colour of each pixel, as a network's input wants. Compilers make vector code of this.
template <typename Word>
WITH_SHUFFLES void copy_every_third(const std::uint8_t* __restrict from, std::size_t count,
                                    std::uint8_t* __restrict to) {
    for (std::size_t i = 0; i < count; ++i)
        std::memcpy(to + i * sizeof(Word), from + 3 * i * sizeof(Word), sizeof(Word));
}

template <typename Word>
void copy_words(Strided<const std::uint8_t> from, std::size_t count, Strided<std::uint8_t> to) {
    if (from.step == 3 * sizeof(Word) && to.step == sizeof(Word) && has_shuffles())
        copy_every_third<Word>(from.data, count, to.data);
    else
        for (std::size_t i = 0; i < count; ++i)
            std::memcpy(to.at(i), from.at(i), sizeof(Word));
}

} // namespace

void copy_numbers(Strided<const std::uint8_t> from, std::size_t size, std::size_t count,
                  Strided<std::uint8_t> to) {
    if (from.step == size && to.step == size)
        std::memcpy(to.data, from.data, size * count);
    else
        (size == 1   ? copy_words<std::uint8_t>
         : size == 2 ? copy_words<std::uint16_t>
         : size == 4 ? copy_words<std::uint32_t>
                     : copy_words<std::uint64_t>)(from, count, to);
}

std::string number_type_name(Scalar type) {
    const char* kind = is_real(type) ? "float" : is_signed(type) ? "int" : "uint";
    return kind + std::to_string(8 * size_of(type));
}

bool read_numbers(Strided<const std::uint8_t> from, Scalar type, std::size_t count,
                  Strided<std::uint8_t> to, bool only_moved) {
    const std::size_t size = size_of(type);
    if (only_moved || scalar_for(sample_for(type)) == type) {
        copy_numbers(from, size, count, to);
        return true;
    }
    if (type != Scalar::f16)
        return with_number_type(type,
                                [&]<typename T>(T) { return read_floats<T>(from, count, to); });
    for (std::size_t i = 0; i < count; ++i) {
        const auto value = static_cast<float>(scalar_at({from.at(i), 2}, 0, type));
        std::memcpy(to.at(i), &value, sizeof value);
    }
    return true;
}

void write_numbers(std::span<const float> from, double factor, Scalar type, std::uint8_t* to,
                   Clipping& clipping) {
    if (type == Scalar::f16) {
        write_halves(from, to, clipping);
        return;
    }
    with_number_type(type, [&]<typename T>(T) {
        if constexpr (std::is_integral_v<T>) {
            write_integers<T>(from, factor, to, clipping);
        } else {
            for (std::size_t i = 0; i < from.size(); ++i) {
                const T number = from[i];
                std::memcpy(to + i * sizeof number, &number, sizeof number);
            }
        }
    });
}

void swap_byte_order(std::span<std::uint8_t> bytes, std::size_t size) {
    for (std::size_t at = 0; at + size <= bytes.size(); at += size)
        std::reverse(&bytes[at], &bytes[at] + size);
}

} // namespace clfilter
