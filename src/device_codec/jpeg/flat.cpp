#include "device_codec/jpeg/flat.hpp"

#include <algorithm>

namespace clfilter::device_jpeg {

FlatCodes::FlatCodes(const Codebook& book) {
    constexpr int longest = 56;
    const Frame& frame = book.frame;
    std::uint64_t mcu = 0;
    int period = 0;
    std::vector<unsigned> states;
    // Each block has two codes, both for symbol 0: the same DC as before, and the block's end.
    for (int turn = 0; turn < 2 * frame.slot_count; ++turn) {
        const unsigned code = book.codes[frame.slots[turn / 2].component][turn % 2][0];
        const auto length = static_cast<int>(code & 255);
        period += length;
        if (length == 0 || period > longest)
            return;
        mcu = mcu << length | code >> 8;
        const int next = (turn + 1) % (2 * frame.slot_count);
        states.push_back(STATE(0, turn / 2, turn % 2));
        for (int left = length - 1; left > 0; --left)
            states.push_back(STATE(left, next / 2, next % 2));
    }
    std::uint64_t window = 0;
    for (int k = 0; period > 0 && k < 64 + period - 1; ++k) {
        window = window << 1 | (mcu >> (period - 1 - k % period) & 1);
        if (k >= 63)
            phases_.push_back({window, states[k - 63]});
    }
}

std::optional<FlatCodes::Match> FlatCodes::match(std::uint64_t bits) const {
    const std::size_t period = phases_.size();
    if (period == 0 || bits >> period != bits << period >> period)
        return std::nullopt;
    const auto found = std::ranges::find(phases_, bits, &Phase::bits);
    if (found == phases_.end())
        return std::nullopt;
    return Match{found->state, std::ranges::count(phases_, bits, &Phase::bits) == 1};
}

} // namespace clfilter::device_jpeg
