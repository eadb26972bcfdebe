#pragma once

#include <atomic>
#include <cstdint>

namespace clfilter::layer {

/// The times of one kernel's launches with one range and one set of sizes. An event that times a
/// launch can cost as much as a short kernel, so the last measured time may stand for later ones.
class TimeSample {
public:
    /// One in 16, by the golden ratio, which falls in step with no pattern of a program's.
    [[nodiscard]] bool wants(std::uint64_t launch) const {
        return short_in_a_row_ < least_in_a_row || (launch * 0x9E3779B97F4A7C15) >> 60 == 0;
    }

    void add(double ms) {
        last_ms_ = ms;
        short_in_a_row_ = ms < longest_short_ms ? short_in_a_row_ + 1 : 0;
    }

    [[nodiscard]] double estimate_ms() const { return last_ms_; }

private:
    static constexpr double longest_short_ms = 0.1;
    static constexpr std::uint64_t least_in_a_row = 256;

    std::atomic<double> last_ms_ = 0;
    std::atomic<std::uint64_t> short_in_a_row_ = 0;
};

} // namespace clfilter::layer
