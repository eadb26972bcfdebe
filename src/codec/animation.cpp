#include "codec/animation.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {

FrameArea changed_area(std::span<const Rgba> before, std::span<const Rgba> after, int width) {
    int left = width;
    int right = 0;
    int top = -1;
    int bottom = 0;
    for (int y = 0; !after.empty();
         ++y, before = before.subspan(width), after = after.subspan(width)) {
        const auto row = after.first(width);
        const auto first = std::mismatch(row.begin(), row.end(), before.begin()).first;
        if (first == row.end())
            continue;
        const auto last =
            std::mismatch(row.rbegin(), row.rend(), before.first(width).rbegin()).first;
        left = std::min(left, static_cast<int>(first - row.begin()));
        right = std::max(right, static_cast<int>(row.rend() - last));
        top = top < 0 ? y : top;
        bottom = y + 1;
    }
    return top < 0 ? FrameArea() : FrameArea{left, top, right - left, bottom - top};
}

std::uint32_t FrameClock::steps_of(const Timing& timing) {
    // Browsers show a frame of up to 10 ms for 100, so rounding must not make a longer one that
    // short.
    constexpr int longest_slowed_ms = 10;
    const double ms = timing.ms();
    const int least = ms > longest_slowed_ms ? longest_slowed_ms / step_ms_ + 1 : 0;
    const double steps = std::clamp<double>(std::round((ms + (ms > 0 ? owed_ms_ : 0)) / step_ms_),
                                            least, most_steps_);
    owed_ms_ = std::clamp<double>(owed_ms_ + ms - steps * step_ms_, -step_ms_, step_ms_);
    is_exact_ &= std::abs(steps * step_ms_ - ms) < 1;
    return static_cast<std::uint32_t>(steps);
}

} // namespace clfilter
