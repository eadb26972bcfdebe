#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <span>

namespace clfilter {

/// SplitMix64. Unlike the standard distributions it gives the same values with every compiler, so a
/// printed seed repeats a case on another machine.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next() {
        std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
        return z ^ (z >> 31);
    }

    /// From `low` to `high`, both included.
    int between(int low, int high) {
        return low + static_cast<int>(next() % static_cast<std::uint64_t>(high - low + 1));
    }

    /// From 0, and below 1.
    double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

    template <typename Range>
    auto pick(const Range& choices) {
        return *std::next(std::begin(choices),
                          between(0, static_cast<int>(std::size(choices)) - 1));
    }

    void fill(std::span<std::uint8_t> bytes) {
        for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
            const std::uint64_t word = next();
            std::memcpy(&bytes[at], &word, std::min(sizeof word, bytes.size() - at));
        }
    }

private:
    std::uint64_t state_;
};

} // namespace clfilter
