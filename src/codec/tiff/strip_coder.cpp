#include "codec/tiff/strip_coder.hpp"

#include "base/bytes.hpp"
#include "codec/deflate/deflate.hpp"

#include <array>
#include <cstring>

namespace clfilter {
namespace {

template <typename T>
void subtract_left(std::span<std::uint8_t> strip, std::size_t row_bytes, std::size_t step) {
    const std::size_t count = row_bytes / sizeof(T);
    std::vector<T> samples(count);
    std::vector<T> differences(count - step);
    for (std::size_t at = 0; count > step && at < strip.size(); at += row_bytes) {
        std::memcpy(samples.data(), &strip[at], row_bytes);
        const T* __restrict from = samples.data();
        T* __restrict to = differences.data();
        for (std::size_t i = 0; i < count - step; ++i)
            to[i] = static_cast<T>(from[i + step] - from[i]);
        std::memcpy(&strip[at + step * sizeof(T)], to, (count - step) * sizeof(T));
    }
}

/// With the `step` known, the last pixel stays in registers.
template <typename T, std::size_t step>
void add_left(std::span<std::uint8_t> strip, std::size_t row_bytes) {
    for (std::size_t row = 0; row < strip.size(); row += row_bytes) {
        std::array<T, step> sums{};
        for (std::uint8_t *at = &strip[row], *end = at + row_bytes; at < end;) {
            for (T& sum : sums) {
                T difference = 0;
                std::memcpy(&difference, at, sizeof(T));
                sum = static_cast<T>(sum + difference);
                std::memcpy(at, &sum, sizeof(T));
                at += sizeof(T);
            }
        }
    }
}

template <typename T>
constexpr std::array left_adders{add_left<T, 1>, add_left<T, 2>, add_left<T, 3>, add_left<T, 4>};

} // namespace

bool StripCoder::expand(std::string_view stream, std::span<std::uint8_t> strip) const {
    const auto& adders = sample_bytes == 2 ? left_adders<std::uint16_t> : left_adders<std::uint8_t>;
    if (predicted_samples > adders.size() || !inflate_exactly(stream, strip))
        return false;
    if (predicted_samples > 0)
        adders.at(predicted_samples - 1)(strip, row_bytes);
    return true;
}

Piece StripCoder::compress(std::vector<std::uint8_t> strip) const {
    if (predicted_samples > 0)
        (sample_bytes == 2 ? subtract_left<std::uint16_t>
                           : subtract_left<std::uint8_t>)(strip, row_bytes, predicted_samples);
    const std::string_view data = text_of(strip);
    Piece piece{.adler = adler_of(data)};
    if (compression == 1 || compression == 2)
        piece.bytes = quick_piece(data, true);
    if (piece.bytes.empty() || (compression == 2 && is_flat(piece.bytes.size(), data.size())))
        if (std::string other = thorough_stream(data, compression);
            piece.bytes.empty() || other.size() < piece.bytes.size())
            piece.bytes = std::move(other);
    return piece;
}

} // namespace clfilter
