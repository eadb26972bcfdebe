#pragma once

#include <string_view>

namespace clfilter {

/// Reads the bits of a header, highest first. Past the end it gives zeros, and remembers that.
class Bits {
public:
    explicit Bits(std::string_view bytes) : bytes_(bytes) {}

    [[nodiscard]] bool is_overrun() const { return at_ > 8 * bytes_.size(); }
    void skip(std::size_t count) { at_ += count; }
    bool flag() {
        const std::size_t at = at_++;
        return at / 8 < bytes_.size() && (bytes_[at / 8] >> (7 - at % 8) & 1) != 0;
    }
    /// Of up to 30 bits.
    int number(int count) {
        int value = 0;
        for (; count > 0; --count)
            value = 2 * value + (flag() ? 1 : 0);
        return value;
    }
    /// An Exp-Golomb code. Values past 2^24, which nothing here needs, are given as that.
    int golomb() {
        int zeros = 0;
        while (!flag() && !is_overrun())
            ++zeros;
        if (zeros < 24)
            return (1 << zeros) - 1 + number(zeros);
        skip(zeros);
        return 1 << 24;
    }
    void skip_golombs(int count) {
        for (; count > 0 && !is_overrun(); --count)
            golomb();
    }

private:
    std::string_view bytes_;
    std::size_t at_ = 0;
};

} // namespace clfilter
