#pragma once

#include "image/image.hpp"
#include "user_kernel/infer/expression.hpp"
#include "user_kernel/run/user_kernel.hpp"

// What kernels/engine/convert_pixels.cl does on the device, for trials and extra images.

namespace clfilter {

/// `image` as a kernel gets it at `size`, inside `pad` more pixels on each side. What lies outside
/// the image follows `border`.
Bytes store_pixels(const Image& image, const Storage& storage, ImageSize size, Pad pad,
                   Border border);

/// The top left `shown` pixels of such memory, as RGBA8.
Image load_pixels(const Bytes& bytes, const Storage& storage, ImageSize size, Pad pad,
                  ImageSize shown);

/// An argument with room for pixels at `size`, and no content yet.
UserArgument pixel_argument(const std::string& name, const Storage& storage, ImageSize size,
                            Pad pad);

} // namespace clfilter
