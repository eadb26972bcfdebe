// The part of deflate.hpp that reading needs, for a build that has only stb.

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/deflate/deflate.hpp"

#include <stb_image.h>

#include <algorithm>
#include <array>
#include <climits>

namespace clfilter {

Inflated inflate_whole(std::string_view stream, std::size_t limit) {
    constexpr std::size_t best_ratio = 1032; // No deflate stream inflates by more.
    const std::size_t most = std::min<std::size_t>({limit, stream.size() * best_ratio, INT_MAX});
    for (std::size_t room = std::max(64 * kibibyte, 4 * stream.size());; room *= 4) {
        std::string bytes(std::min(room, most), '\0');
        const int size = stbi_zlib_decode_buffer(
            bytes.data(), static_cast<int>(bytes.size()), stream.data(),
            static_cast<int>(std::min<std::size_t>(stream.size(), INT_MAX)));
        if (size >= 0) {
            bytes.resize(size);
            // stb does not say where the stream ends, which is where its checksum stands.
            if (stream.rfind(number_bytes(adler_of(bytes), 4, Endian::big)) == stream.npos)
                return {.status = Inflated::damaged};
            return {std::move(bytes)};
        }
        if (room >= most)
            return {.status = most == limit ? Inflated::too_long : Inflated::damaged};
    }
}

std::uint32_t update_crc(std::uint32_t crc, std::string_view data) {
    static constexpr auto table = [] {
        std::array<std::uint32_t, 256> remainders{};
        for (std::uint32_t byte = 0; byte < remainders.size(); ++byte) {
            std::uint32_t value = byte;
            for (int bit = 0; bit < 8; ++bit)
                value = (value >> 1) ^ ((value & 1) * 0xEDB88320);
            remainders[byte] = value;
        }
        return remainders;
    }();
    crc = ~crc;
    for (const char c : data)
        crc = table[(crc ^ static_cast<std::uint8_t>(c)) & 0xFF] ^ (crc >> 8);
    return ~crc;
}

std::uint32_t adler_of(std::string_view data) {
    constexpr std::uint32_t modulus = 65521;
    std::uint32_t low = 1;
    std::uint32_t high = 0;
    for (const char c : data) {
        low = (low + static_cast<std::uint8_t>(c)) % modulus;
        high = (high + low) % modulus;
    }
    return high << 16 | low;
}

} // namespace clfilter
