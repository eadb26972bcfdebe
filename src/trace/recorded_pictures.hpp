#pragma once

#include "codec/npy/array.hpp"
#include "image/image.hpp"
#include "layer/messages.hpp"
#include "user_kernel/run/built_kernel.hpp"

namespace clfilter {

/// Packed rows at the start of a recorded buffer.
struct PictureShape {
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    std::uint64_t channels = 1;
    std::string order; ///< An image's, such as "bgra".

    [[nodiscard]] std::uint64_t samples() const { return width * height * channels; }
    [[nodiscard]] std::vector<std::uint64_t> shape() const {
        return channels == 1 ? std::vector{height, width} : std::vector{height, width, channels};
    }
};

/// That of an image, or of a buffer whose size follows from a width and a height among the kernel's
/// arguments, or from its range.
std::optional<PictureShape> picture_in(const layer::RecordedLaunch& launch,
                                       const BuiltKernel& kernel, std::size_t index,
                                       const ElementType& element);

/// For looking at. Numbers other than bytes are spread from their least to their largest, unless
/// they are reals from 0 to 1. Nothing if no picture is so large.
std::optional<Image> draw_picture(const PictureShape& picture, const NumberArray& array);

} // namespace clfilter
