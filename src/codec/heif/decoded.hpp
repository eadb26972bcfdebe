#pragma once

#include "codec/heif/library.hpp"
#include "image/image.hpp"

#include <vector>

namespace clfilter::heif {

/// Where libheif has put the samples of a picture, and how they become ours.
class Decoded {
public:
    /// `channels` are the picture's planes in our order, or the one interleaved plane. It takes
    /// over `image`.
    Decoded(heif_image* image, std::vector<heif_channel> channels, bool is_premultiplied);

    [[nodiscard]] heif_image* get() const { return image_.get(); }
    /// Whether each plane has this size.
    [[nodiscard]] bool fills(const Extent& extent) const;
    /// The rows from `first` on.
    void copy(int first, Rows rows, PixelFormat format) const;

private:
    template <typename T>
    void copy_channel(int y, int channel, std::span<T> row, PixelFormat format) const;

    const Library& heif_ = library();
    std::unique_ptr<heif_image, void (*)(const heif_image*)> image_;
    std::vector<heif_channel> channels_;
    bool is_premultiplied_;
    bool is_narrow_ = false; ///< Whether colours run from 16 to 235, at 8 bits.
};

} // namespace clfilter::heif
