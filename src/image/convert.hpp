#pragma once

#include "image/image.hpp"
#include "image/numbers.hpp"

namespace clfilter {

/// Changes the format of rows, for a file format that cannot hold them as they are. Dropped alpha
/// goes onto white, dropped colour becomes BT.601 grey, and a change of depth rounds to nearest.
/// White stays white, and floats that do not fit are counted in `clipping`.
void convert_rows(ConstRows from, PixelFormat from_format, Rows to, PixelFormat to_format,
                  Clipping& clipping);

Image converted(const Image& image, PixelFormat format);

/// Sets `samples` to those of `image`, in reading order.
void widen_samples(const Image& image, std::vector<double>& samples);

/// Packs 8-bit samples eight to a byte, the first in the highest bit. A sample in the lighter half
/// is white.
void pack_bits(std::span<const std::uint8_t> samples, std::uint8_t* packed, bool white_is_one);

/// Packs numbers of 8 or 16 bits into `bits` each, the first in the highest bits of a byte.
void pack_numbers(std::span<const std::uint8_t> numbers, Sample sample, int bits,
                  std::uint8_t* packed);

/// Turns 16-bit samples from big-endian to the machine's order, or back.
void swap_big_endian(std::span<std::uint8_t> bytes);

} // namespace clfilter
