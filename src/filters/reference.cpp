#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter::reference {
namespace {

int reflect(int at, int size) {
    while (size > 1 && (at < 0 || at >= size))
        at = at < 0 ? -at : 2 * (size - 1) - at;
    return size > 1 ? at : 0;
}

} // namespace

int sample(const Image& image, int x, int y, int channel, Border border) {
    if (x >= 0 && x < image.width() && y >= 0 && y < image.height())
        return image.at(x, y, channel);
    if (border == Border::zero)
        return 0;
    if (border == Border::mirror)
        return image.at(reflect(x, image.width()), reflect(y, image.height()), channel);
    return image.at(std::clamp(x, 0, image.width() - 1), std::clamp(y, 0, image.height() - 1),
                    channel);
}

int quantize(double value, PixelFormat format) {
    return static_cast<int>(std::lround(std::clamp<double>(value, 0, format.maximum())));
}

} // namespace clfilter::reference
