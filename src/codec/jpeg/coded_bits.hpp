#pragma once

#include "codec/jpeg/coding.hpp"

#include <bit>
#include <cstring>
#include <functional>
#include <span>
#include <string>

// The bits of a scan. A file has a zero after each 0xFF of
// them, and ones up to the end of the last byte.

namespace clfilter {

/// Between the machine's order of bytes and that of a scan, either way.
inline std::uint64_t in_coded_order(std::uint64_t word) {
    return std::endian::native == std::endian::big ? word : __builtin_bswap64(word);
}

/// `bits` with a zero after each 0xFF, as a file has them.
std::string stuffed(std::string_view bits);

/// Removes the stuffed zeros and the restart markers in place, and calls `end_interval` with the
/// length so far at each marker and at the end. False if that is, or a marker is out of place.
bool unstuff(std::span<std::uint8_t> bytes, const std::function<bool(std::size_t)>& end_interval);

/// The bits of a scan, without its restart markers. Positions count bits, from its first.
class CodedBits {
public:
    /// `scan` is as a file has it, and should have so many intervals of restarts.
    explicit CodedBits(std::string_view scan, std::size_t intervals = 1);

    /// Whether its markers were as they should be. If not, nothing else may be asked.
    [[nodiscard]] bool is_sound() const { return !interval_ends_.empty(); }
    [[nodiscard]] std::size_t interval_end(int interval) const {
        return interval_ends_.at(interval);
    }
    [[nodiscard]] std::size_t after_last_zero() const;
    /// At least 57 bits from `position` on, at the top of a word. It may be up to 8 before the
    /// first bit, and any bits past the last are zeros.
    [[nodiscard]] std::uint64_t word_at(std::ptrdiff_t position) const {
        const auto at = static_cast<std::size_t>(position + 8);
        std::uint64_t word = 0;
        if (at / 8 + sizeof word <= bytes_.size())
            std::memcpy(&word, &bytes_[at / 8], sizeof word);
        return in_coded_order(word) << at % 8;
    }

private:
    std::string bytes_; ///< With zeros before and after.
    std::vector<std::size_t> interval_ends_;
};

/// Makes one scan of stretches that begin and end at any bit.
class BitJoiner {
public:
    /// The bytes of the file that this stretch completes.
    std::string append(const CodedBits& bits, std::size_t begin, std::size_t end);
    /// The same for the lowest `count` bits of a number.
    std::string append(std::uint32_t bits, int count);
    /// The rest of them.
    [[nodiscard]] std::string finish() const;

private:
    int held_ = 0;          ///< The bits of the unfinished byte.
    std::uint8_t byte_ = 0; ///< They are at its top.
};

} // namespace clfilter
