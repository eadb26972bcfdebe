#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace clfilter {

// A piece is raw deflate data that refers to nothing before it and ends on a byte, so pieces that
// were made on different threads can be joined. Only the `last` one ends the stream.

/// By ISA-L: many times faster than zlib and as small on photographs, but poor at long repeats.
/// `data` must not be empty.
std::string quick_piece(std::string_view data, bool last);
/// By zlib, at its `level`.
std::string thorough_piece(std::string_view data, int level, bool last);
/// By libdeflate, at its `level`. That can only make a last piece, and is twice as fast as zlib.
std::string thorough_stream(std::string_view data, int level);

/// Whether what `quick_piece` shrinks that much is flat or repeats itself. The thorough coders are
/// then both far smaller and fast.
inline bool is_flat(std::size_t quick_size, std::size_t size) {
    return quick_size < size / 6;
}

/// What comes before the pieces of a zlib stream. Their Adler-32 follows them.
inline constexpr std::string_view zlib_header = "\x78\x5E";

/// `data` as a zlib stream.
std::string deflate_whole(std::string_view data);

struct Inflated {
    std::string bytes;
    enum Status { whole, damaged, too_long } status = whole;
};

/// The content of a zlib stream, if its checksum holds and it is no longer than `limit`.
Inflated inflate_whole(std::string_view stream, std::size_t limit);

/// By ISA-L. False unless the checksum of the zlib stream holds, and its content fills `out`.
bool inflate_exactly(std::string_view stream, std::span<std::uint8_t> out);

/// CRC-32, which begins at 0.
std::uint32_t update_crc(std::uint32_t crc, std::string_view data);
std::uint32_t adler_of(std::string_view data);
/// The Adler-32 of two runs of bytes, one after the other.
std::uint32_t joined_adler(std::uint32_t first, std::uint32_t second, std::size_t second_size);

} // namespace clfilter
