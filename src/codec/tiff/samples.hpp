#pragma once

#include "codec/codec.hpp"
#include "codec/tiff/directory.hpp"
#include "codec/tiff/handle.hpp"
#include "image/colour/foreign_colours.hpp"

#include <array>

namespace clfilter {

/// An Error that says why, if libtiff would fail on this page for a reason other than damage.
void refuse_unsupported_samples(const TiffStructure& structure, const TiffDirectory& directory);

/// The value of the tag SampleFormat.
constexpr int sample_format_of(Scalar type) {
    return is_real(type)     ? SAMPLEFORMAT_IEEEFP
           : is_signed(type) ? SAMPLEFORMAT_INT
                             : SAMPLEFORMAT_UINT;
}

/// The type of the current page's numbers, if they are read as floats. An Error if they cannot be
/// read.
std::optional<Scalar> wide_number(const TiffHandle& tiff, const InputFile& file);

/// What the samples of a TIFF page mean, and how they become one of our pixel formats.
class TiffSamples {
public:
    /// For the current page, to whose `metadata` it adds what it finds and what it leaves out. An
    /// Error if no pixel format can hold the samples. See `RowReader::choose_band` for `band`, and
    /// `take_bands` for `taken`.
    TiffSamples(TiffHandle& tiff, const InputFile& file, const TiffDirectory& directory,
                const ReadOptions& options, std::optional<int> band, const std::vector<int>& taken,
                Metadata& metadata);

    [[nodiscard]] PixelFormat format() const { return format_; }
    /// The separate planes in which the samples that are used lie; only 0 if they are interleaved.
    [[nodiscard]] const std::vector<int>& planes() const { return planes_; }
    /// Whether the colour space is one that only libtiff's own conversion to RGBA knows.
    [[nodiscard]] bool exotic() const { return model_ == Model::exotic; }

    /// See `RowReader::codes` and `RowReader::give_codes`.
    [[nodiscard]] std::optional<Codes> codes() const;
    void give_codes();

    /// Converts `width` pixels. Each of the `planes` begins `plane_pitch` bytes after the last.
    /// False if a number had to be rounded.
    [[nodiscard]] bool convert(const std::uint8_t* from, std::size_t plane_pitch, int width,
                               std::uint8_t* to) const;

private:
    enum class Model { grey, inverted_grey, rgb, palette, cmyk, lab, icc_lab, exotic };
    using Pixel = std::array<std::uint32_t, 5>;

    void choose_model(TiffHandle& tiff, const InputFile& file, const TiffDirectory& directory);
    void choose_alpha(TiffHandle& tiff, const TiffDirectory& directory, const TiffTags& tags);
    /// Whether the tags' colours and alpha are only what tifffile has guessed from an array's
    /// shape, or the user says so.
    [[nodiscard]] bool are_all_bands(std::string_view axes, const TiffTags& tags) const;
    void choose_band(std::optional<int> band, const std::vector<int>& taken, Metadata& metadata);
    [[nodiscard]] bool convert_numbers(const std::uint8_t* from, std::size_t plane_pitch, int width,
                                       std::uint8_t* to) const;
    /// Whether the file has just the channels, as a picture does.
    [[nodiscard]] bool is_interleaved() const {
        return !planar_ && stored_ == format_.channels &&
               std::is_sorted(positions_.begin(), positions_.begin() + used_);
    }
    void take_palette(TiffHandle& tiff);
    void describe(Metadata& metadata) const;
    [[nodiscard]] std::array<double, 3> lab_of(const Pixel& stored) const;
    [[nodiscard]] std::uint32_t sample(const std::uint8_t* row, std::size_t index) const;
    [[nodiscard]] Pixel stored_pixel(const std::uint8_t* from, std::size_t plane_pitch,
                                     std::size_t x) const;
    /// On the scale of `format`, and not multiplied by alpha.
    [[nodiscard]] Pixel scaled(const Pixel& stored) const;
    [[nodiscard]] Pixel interpreted(const Pixel& stored) const;
    /// Four numbers of 16 bits for each pixel, of which three are its sRGB.
    [[nodiscard]] std::vector<std::uint16_t> profiled(const std::uint8_t* from,
                                                      std::size_t plane_pitch, int width) const;

    Model model_ = Model::exotic;
    std::optional<Scalar> number_; ///< If they become floats.
    int bits_;
    int stored_;                                  ///< Samples a pixel.
    int used_ = 1;                                ///< Of them, the colours and alpha.
    std::array<int, 5> positions_{0, 1, 2, 3, 4}; ///< Of those that are used, among all.
    std::vector<int> planes_{0};
    bool planar_;
    bool premultiplied_ = false;
    bool is_bool_ = false;
    bool gives_codes_ = false;
    std::optional<double> clear_index_; ///< That of a palette's missing value.
    PixelFormat format_;
    std::shared_ptr<const ForeignColours> profile_;
    std::vector<std::array<std::uint32_t, 3>> palette_; ///< On the scale of `format`.
    std::vector<Codes::Colour> stored_palette_;
};

} // namespace clfilter
