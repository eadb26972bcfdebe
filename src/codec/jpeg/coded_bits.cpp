#include "codec/jpeg/coded_bits.hpp"

#include "base/bytes.hpp"

#include <bit>

namespace clfilter {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);

} // namespace

std::string stuffed(std::string_view bits) {
    std::string bytes;
    bytes.reserve(bits.size() + bits.size() / 32);
    for (std::size_t found = 0; (found = bits.find('\xFF')) != std::string_view::npos;) {
        bytes.append(bits.substr(0, found + 1)).push_back('\0');
        bits.remove_prefix(found + 1);
    }
    bytes.append(bits);
    return bytes;
}

bool unstuff(std::span<std::uint8_t> bytes, const std::function<bool(std::size_t)>& end_interval) {
    constexpr int first_restart = 0xD0;
    const std::string_view text = text_of(bytes);
    std::size_t length = 0;
    int restarts = 0;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t found = std::min(text.find('\xFF', at), text.size());
        std::memmove(&bytes[length], &bytes[at], found - at);
        length += found - at;
        // Any number of 0xFF may stand before a marker, also before the one that ends the image.
        at = text.find_first_not_of('\xFF', found);
        if (at == std::string_view::npos)
            break;
        if (bytes[at] == 0 && at == found + 1)
            bytes[length++] = 0xFF;
        else if (bytes[at] != first_restart + restarts++ % 8 || !end_interval(length))
            return false;
        ++at;
    }
    return end_interval(length);
}

CodedBits::CodedBits(std::string_view scan, std::size_t intervals) {
    bytes_.reserve(1 + scan.size() + word_bytes);
    bytes_.append(1, '\0').append(scan);
    const auto note_end = [&](std::size_t end) {
        interval_ends_.push_back(8 * end);
        return interval_ends_.size() <= intervals;
    };
    if (!unstuff({reinterpret_cast<std::uint8_t*>(bytes_.data()) + 1, scan.size()}, note_end) ||
        interval_ends_.size() < intervals) {
        interval_ends_.clear();
        return;
    }
    bytes_.resize(1 + interval_ends_.back() / 8);
    bytes_.append(word_bytes, '\0');
}

std::size_t CodedBits::after_last_zero() const {
    const std::size_t last = bytes_.find_last_not_of('\xFF', bytes_.size() - word_bytes - 1);
    return 8 * last - std::countr_one(static_cast<std::uint8_t>(bytes_[last]));
}

std::string BitJoiner::append(const CodedBits& bits, std::size_t begin, std::size_t end) {
    const std::size_t count = held_ + end - begin;
    const std::size_t whole = count / 8;
    std::string bytes(whole + word_bytes, '\0');
    for (std::size_t at = 0; at <= whole; at += word_bytes - 1) {
        const std::uint64_t word =
            in_coded_order(bits.word_at(static_cast<std::ptrdiff_t>(begin + 8 * at) - held_));
        std::memcpy(&bytes[at], &word, word_bytes);
    }
    bytes[0] = static_cast<char>(byte_ | (bytes[0] & 0xFF >> held_));
    held_ = static_cast<int>(count % 8);
    byte_ = static_cast<std::uint8_t>(bytes[whole] & ~(0xFF >> held_));
    return stuffed(std::string_view(bytes).substr(0, whole));
}

std::string BitJoiner::append(std::uint32_t bits, int count) {
    return append(CodedBits(stuffed(number_bytes(bits, 4, Endian::big))), 32 - count, 32);
}

std::string BitJoiner::finish() const {
    return stuffed(std::string(held_ > 0 ? 1 : 0, static_cast<char>(byte_ | 0xFF >> held_)));
}

} // namespace clfilter
