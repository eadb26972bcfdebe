#include "codec/vp8_header.hpp"

#include "codec/bits.hpp"

#include <algorithm>
#include <array>

namespace clfilter {
namespace {

/// VP8's arithmetic decoder, for fields whose bits are as likely 0 as 1. Zeros follow the bytes.
class EvenBits {
public:
    explicit EvenBits(std::string_view bytes) : coded_(bytes), value_(coded_.number(8)) {}

    bool flag() {
        const unsigned split = (range_ + 1) / 2;
        const bool is_set = value_ >= split;
        value_ -= is_set ? split : 0;
        range_ = is_set ? range_ - split : split;
        for (; range_ < 128; range_ *= 2)
            value_ = (2 * value_ + coded_.number(1)) & 0xFFFF;
        return is_set;
    }

    int number(int bits) {
        int value = 0;
        while (bits-- > 0)
            value = 2 * value + (flag() ? 1 : 0);
        return value;
    }

    /// 0, unless a flag announces a magnitude and a sign.
    int optional_signed(int bits) {
        if (!flag())
            return 0;
        const int magnitude = number(bits);
        return flag() ? -magnitude : magnitude;
    }

private:
    Bits coded_;
    unsigned value_;
    unsigned range_ = 255;
};

} // namespace

std::optional<int> finest_vp8_quantizer(std::string_view frame) {
    constexpr std::size_t plain_part = 10;
    if (frame.size() < plain_part || frame.substr(3, 3) != "\x9D\x01\x2A")
        return std::nullopt;
    EvenBits bits(frame.substr(plain_part));
    bits.number(2); // The colour space, and clamping.
    std::array<int, 4> segments{};
    bool are_absolute = false;
    if (bits.flag()) {
        const bool has_map = bits.flag();
        if (bits.flag()) {
            are_absolute = bits.flag();
            for (int& quantizer : segments)
                quantizer = bits.optional_signed(7);
            for (int i = 0; i < 4; ++i)
                bits.optional_signed(6);
        }
        for (int i = 0; has_map && i < 3; ++i)
            bits.number(bits.flag() ? 8 : 0);
    }
    bits.number(10); // The loop filter, and then its adjustments.
    if (const bool is_adjusted = bits.flag(); is_adjusted && bits.flag())
        for (int i = 0; i < 8; ++i)
            bits.optional_signed(6);
    bits.number(2); // The partitions.
    const int base = bits.number(7);
    return std::clamp(std::ranges::min(segments) + (are_absolute ? 0 : base), 0, 127);
}

} // namespace clfilter
