#include "codec/bmp/channels.hpp"

#include "base/bytes.hpp"
#include "image/colour/chunks.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace clfilter {

BitField::BitField(std::uint32_t mask, int depth) : mask_(mask) {
    const int bits = std::min(std::popcount(mask), 16);
    samples_.resize(std::size_t{1} << bits);
    if (bits == 0)
        return;
    shift_ = 32 - std::countl_zero(mask) - bits;
    const std::uint32_t largest = (1U << bits) - 1;
    for (std::uint32_t value = 0; value <= largest; ++value) {
        // At 8 bits the value's bits are repeated, as most decoders do.
        std::uint32_t sample =
            depth == 8 ? value << (8 - bits) : (value * 65535 + largest / 2) / largest;
        for (int filled = bits; depth == 8 && filled < 8; filled *= 2)
            sample |= sample >> filled;
        samples_[value] = static_cast<std::uint16_t>(sample);
    }
}

bool convert_linear_pixels(std::string_view stored, std::span<std::uint8_t> row) {
    constexpr int one = 1 << 13;
    static const std::vector<std::uint16_t> srgb = [] {
        std::vector<std::uint16_t> table;
        for (int value = 0; value <= one; ++value)
            table.push_back(static_cast<std::uint16_t>(
                std::lround(65535 * srgb_from_light(1.0 * value / one))));
        return table;
    }();
    bool in_range = true;
    for (std::size_t i = 0; 2 * i < row.size(); ++i) {
        const std::size_t channel = i % 4;
        const std::size_t from = channel == 3 ? i : i + 2 - 2 * channel; // Blue comes first.
        const int value = static_cast<std::int16_t>(little_endian(stored, 2 * from, 2));
        const int clipped = std::clamp(value, 0, one);
        in_range &= clipped == value;
        const auto sample = channel == 3
                                ? static_cast<std::uint16_t>((clipped * 65535 + one / 2) / one)
                                : srgb[clipped];
        std::memcpy(&row[2 * i], &sample, sizeof sample);
    }
    return in_range;
}

} // namespace clfilter
