#pragma once

#include "codec/tiff/contents.hpp"
#include "codec/tiff/handle.hpp"
#include "codec/tiff/strip_coder.hpp"

namespace clfilter {

/// Decodes the stored samples of libtiff's current page, a block at a time. A block is a tile, a
/// strip, or one row of a large strip, and has one sample of each pixel if the planes are separate.
class TiffBlocks {
public:
    /// `one_plane` is whether all samples that will be asked for are stored together.
    TiffBlocks(TiffHandle& tiff, const TiffStructure& structure, const TiffPage& page,
               TiffDirectory directory, bool one_plane, bool lenient);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int rows() const { return by_row_ ? 1 : stored_rows_; }
    /// The room that `decode` needs.
    [[nodiscard]] std::size_t bytes() const { return by_row_ ? pitch_ : stored_bytes_; }
    /// Where a row of the page begins in a decoded block.
    [[nodiscard]] std::size_t row_offset(int row) const { return plane_offset_ + row * pitch_; }
    /// What libtiff and its codecs take, at most.
    [[nodiscard]] std::size_t memory() const { return memory_; }

    void decode(int left, int top, int sample, std::uint8_t* to);
    /// Checks the checksums of a page that libtiff is to decode by itself.
    void check_all();

private:
    struct Place {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };

    [[nodiscard]] std::uint32_t count() const;
    [[nodiscard]] Place place_of(std::uint32_t block) const;
    [[nodiscard]] std::optional<StripCoder> own_coder() const;
    /// libtiff would need the block inflated a second time, for its checksum. False if it is
    /// irregular.
    bool try_own_coder(std::uint32_t block, std::uint8_t* to);
    void decode_plane(std::uint32_t block, std::uint8_t* to);
    [[nodiscard]] bool is_left_out(std::uint32_t block) const;
    void fill_with_no_data(std::uint8_t* to) const;
    [[nodiscard]] std::size_t decoded_size(std::uint32_t block) const;
    void check_sum(std::uint32_t block);
    void expect_in_file(Place place) const;

    TiffHandle& tiff_;
    const TiffStructure& structure_;
    TiffPage page_;
    TiffDirectory directory_;
    int compression_;
    bool tiled_;
    /// Whether the page is one of several planes whose blocks libtiff cannot find.
    bool by_hand_;
    std::uint32_t tile_depth_ = 1; ///< The planes in a tile, of which libtiff decodes only one.
    bool by_row_ = false;
    int width_ = 0;
    int height_ = 0;
    int stored_rows_ = 0; ///< Of a strip or tile.
    std::size_t stored_bytes_ = 0;
    std::size_t pitch_ = 0;
    std::size_t plane_offset_ = 0; ///< In a tile that has depth.
    std::size_t memory_ = 0;
    std::optional<StripCoder> coder_;
};

} // namespace clfilter
