#include "image/draw.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {

void draw(Image& canvas, const Image& frame, int left, int top, bool blend) {
    constexpr int alpha = 3;
    const double opaque = canvas.format().maximum();
    for (int y = 0; y < std::min(frame.height(), canvas.height() - top); ++y) {
        for (int x = 0; x < std::min(frame.width(), canvas.width() - left); ++x) {
            const double over = frame.at(x, y, alpha);
            const double under =
                blend ? canvas.at(left + x, top + y, alpha) * (1 - over / opaque) : 0;
            for (int c = 0; c < alpha; ++c) {
                int value = frame.at(x, y, c);
                if (under > 0)
                    value = static_cast<int>(std::lround(
                        (value * over + canvas.at(left + x, top + y, c) * under) / (over + under)));
                canvas.set(left + x, top + y, c, value);
            }
            canvas.set(left + x, top + y, alpha, static_cast<int>(std::lround(over + under)));
        }
    }
}

} // namespace clfilter
