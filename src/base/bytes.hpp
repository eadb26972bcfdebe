#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// Numbers as file formats store them. A number that the end of its bytes cuts off reads as 0, so a
// parser of damaged data needs no bounds check of its own.

namespace clfilter {

enum class Endian { little, big };

inline std::uint64_t number_at(std::string_view bytes, std::size_t at, std::size_t size,
                               Endian order) {
    if (at > bytes.size() || size > bytes.size() - at)
        return 0;
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i)
        value = value << 8 |
                static_cast<std::uint8_t>(bytes[at + (order == Endian::big ? i : size - 1 - i)]);
    return value;
}

inline std::uint32_t big_endian(std::string_view bytes, std::size_t at, std::size_t size) {
    return static_cast<std::uint32_t>(number_at(bytes, at, size, Endian::big));
}

inline std::uint32_t little_endian(std::string_view bytes, std::size_t at, std::size_t size) {
    return static_cast<std::uint32_t>(number_at(bytes, at, size, Endian::little));
}

inline std::string number_bytes(std::uint64_t value, std::size_t size, Endian order) {
    std::string bytes(size, '\0');
    for (std::size_t i = 0; i < size; ++i, value >>= 8)
        bytes[order == Endian::big ? size - 1 - i : i] = static_cast<char>(value & 0xFF);
    return bytes;
}

inline const std::uint8_t* bytes_of(std::string_view text) {
    return reinterpret_cast<const std::uint8_t*>(text.data());
}

inline std::string_view text_of(std::span<const std::uint8_t> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

} // namespace clfilter
