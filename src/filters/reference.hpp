#pragma once

#include "filters/rules.hpp"
#include "image/image.hpp"

// What the CPU references share. Plans and kernels use none of it.

namespace clfilter::reference {

/// The sample at any coordinates, inside the image or not.
int sample(const Image& image, int x, int y, int channel, Border border);

/// `value` rounded to nearest and saturated.
int quantize(double value, PixelFormat format);

/// A copy of `image` in which each colour sample is `value(x, y, channel)`, and alpha is as it was.
template <typename Value>
Image map_colours(const Image& image, Value value) {
    Image result = image;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            for (int c = 0; c < image.format().colours(); ++c)
                result.set(x, y, c, quantize(value(x, y, c), image.format()));
    return result;
}

} // namespace clfilter::reference
