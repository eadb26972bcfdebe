#pragma once

#include "codec/tiff/handle.hpp"

#include <array>

namespace clfilter {

/// What the samples of a TIFF page mean, and how they become one of our pixel formats.
class TiffSamples {
public:
    /// For the current page. An Error if no pixel format can hold its samples.
    TiffSamples(TiffHandle& tiff, const InputFile& file);

    [[nodiscard]] PixelFormat format() const { return format_; }
    /// The separate planes in which the samples that are used lie; 1 if they are interleaved.
    [[nodiscard]] int planes() const { return planar_ ? used_ : 1; }
    /// Whether the colour space is one that only libtiff's own conversion to RGBA knows.
    [[nodiscard]] bool exotic() const { return model_ == Model::exotic; }
    [[nodiscard]] bool has_inks() const { return model_ == Model::cmyk; }

    /// Converts `width` pixels. Each of the `planes` begins `plane_pitch` bytes after the last.
    void convert(const std::uint8_t* from, std::size_t plane_pitch, int width,
                 std::uint8_t* to) const;

private:
    enum class Model { grey, inverted_grey, rgb, palette, cmyk, exotic };
    using Pixel = std::array<std::uint32_t, 5>;

    void take_palette(TiffHandle& tiff);
    [[nodiscard]] std::uint32_t sample(const std::uint8_t* row, std::size_t index) const;
    [[nodiscard]] Pixel interpreted(Pixel stored) const;

    Model model_ = Model::exotic;
    int bits_;
    int stored_;   ///< Samples a pixel.
    int used_ = 0; ///< Of them, the colours and alpha.
    bool planar_;
    bool premultiplied_ = false;
    PixelFormat format_;
    std::vector<std::array<std::uint32_t, 3>> palette_;
};

} // namespace clfilter
