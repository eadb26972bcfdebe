#pragma once

#include "base/scalar.hpp"
#include "image/codes.hpp"
#include "image/pixel_format.hpp"

#include <span>

// Between the types of numbers that files hold and the samples of pictures.

namespace clfilter {

/// The sample type that numbers of a file are filtered in.
constexpr Sample sample_for(Scalar type) {
    return type == Scalar::u8 ? Sample::u8 : type == Scalar::u16 ? Sample::u16 : Sample::f32;
}

constexpr Scalar scalar_for(Sample sample) {
    return sample == Sample::u8 ? Scalar::u8 : sample == Sample::u16 ? Scalar::u16 : Scalar::f32;
}

/// The sample type in which numbers of 32 or 64 bits are only moved.
constexpr Sample moved_sample(Scalar type) {
    return size_of(type) == 4 ? Sample::u32 : Sample::u64;
}

/// The type of the numbers in samples that may be those of `codes`.
inline Scalar number_in(Sample sample, const Codes* codes) {
    return codes && sample == moved_sample(codes->type) ? codes->type : scalar_for(sample);
}

/// "uint8", "int16", "float32"
std::string number_type_name(Scalar type);

/// The floats that did not fit into a narrower type.
struct Clipping {
    std::uint64_t samples = 0; ///< All that were converted.
    std::uint64_t clipped = 0;
    std::uint64_t not_numbers = 0;

    void add(const Clipping& more) {
        samples += more.samples;
        clipped += more.clipped;
        not_numbers += more.not_numbers;
    }
};

/// Numbers in the machine's byte order, each `step` bytes after the last.
template <typename Byte>
struct Strided {
    Byte* data;
    std::size_t step; ///< It may have wrapped around, for numbers that run backward.

    [[nodiscard]] Byte* at(std::size_t index) const {
        return data + static_cast<std::ptrdiff_t>(index * step);
    }
};

/// `count` numbers of `size` bytes.
void copy_numbers(Strided<const std::uint8_t> from, std::size_t size, std::size_t count,
                  Strided<std::uint8_t> to);

/// Turns `count` numbers into samples, unchanged: those of `sample_for(type)` or, if they are
/// `only_moved`, of their own size. False if a float cannot hold one of them exactly.
bool read_numbers(Strided<const std::uint8_t> from, Scalar type, std::size_t count,
                  Strided<std::uint8_t> to, bool only_moved = false);

/// Stores floats as numbers of `type`. For integers they are multiplied by `factor`, rounded and
/// saturated, and NaN becomes 0.
void write_numbers(std::span<const float> from, double factor, Scalar type, std::uint8_t* to,
                   Clipping& clipping);

/// Reverses each `size` bytes.
void swap_byte_order(std::span<std::uint8_t> bytes, std::size_t size);

} // namespace clfilter
