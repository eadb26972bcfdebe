#include "codec/tiff/blocks.hpp"

#include "base/sizes.hpp"
#include "codec/tiff/checksum.hpp"
#include "codec/tiff/samples.hpp"
#include "codec/tiff_tags/catalog.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Whole strips decode faster than their rows, and some codings can be read in no other way.
constexpr std::size_t largest_whole_strip = mebibyte;

bool is_deflate(int compression) {
    return compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE;
}

/// Whether the codec holds no more than a few rows of what it has decoded.
bool streams(int compression) {
    constexpr std::array codings{COMPRESSION_NONE,      COMPRESSION_CCITTRLE, COMPRESSION_CCITTFAX3,
                                 COMPRESSION_CCITTFAX4, COMPRESSION_LZW,      COMPRESSION_PACKBITS};
    return is_deflate(compression) || std::ranges::count(codings, compression) != 0;
}

bool gives_single_rows(int compression) {
    return streams(compression) || compression == COMPRESSION_JPEG ||
           compression == COMPRESSION_LZMA || compression == COMPRESSION_ZSTD;
}

} // namespace

TiffBlocks::TiffBlocks(TiffHandle& tiff, const TiffStructure& structure, const TiffPage& page,
                       TiffDirectory directory, bool one_plane, bool lenient)
    : tiff_(tiff), structure_(structure), page_(page), directory_(std::move(directory)),
      compression_(tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION)),
      tiled_(TIFFIsTiled(tiff.get()) != 0),
      by_hand_(page.planes > 1 && (!tiled_ || page.stride > 0)) {
    TIFF* const handle = tiff.get();
    height_ = tiff.side(TIFFTAG_IMAGELENGTH);
    width_ = tiff.side(tiled_ ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH);
    stored_rows_ = tiff.side(tiled_ ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    if (by_hand_ && !tiled_) // libtiff may have cut a single strip into small ones.
        stored_rows_ =
            side_from_header(structure.number(directory_, TIFFTAG_ROWSPERSTRIP, height_));
    stored_rows_ = std::min(stored_rows_, height_);
    pitch_ = tiled_ ? TIFFTileRowSize64(handle) : TIFFScanlineSize64(handle);
    stored_bytes_ = tiled_ ? TIFFTileSize64(handle) : TIFFVStripSize64(handle, stored_rows_);
    tiff.check(stored_bytes_ > 0 && width_ > 0 && stored_rows_ > 0);
    if (tiled_ && !by_hand_)
        tile_depth_ = std::max<std::uint32_t>(tiff.field<std::uint32_t>(TIFFTAG_TILEDEPTH), 1);
    if (stored_bytes_ > 16 * mebibyte * mebibyte / tile_depth_)
        structure.file().fail("the TIFF is damaged: its tiles are impossibly large");
    plane_offset_ = page.plane % tile_depth_ * stored_bytes_;
    stored_bytes_ *= tile_depth_;
    by_row_ = !tiled_ && !by_hand_ && one_plane && gives_single_rows(compression_) &&
              (lenient || stored_bytes_ > largest_whole_strip);

    std::uint64_t largest = 0;
    for (std::uint32_t i = 0; i < count(); ++i)
        largest = std::max(largest, std::min(place_of(i).size, structure.file().size()));
    // The fax decoder has 16 bytes for each column, and libjpeg some tens of rows. The others may
    // hold a block several times over: as coefficients, as a dictionary or in a wider form.
    const bool bilevel = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) == 1;
    constexpr std::size_t tables = 512 * kibibyte; // Of a decoder, and of the checksum's.
    coder_ = own_coder();
    memory_ = tables + (coder_ ? 2 : 1) * largest + (bilevel ? 160 * pitch_ : 0) +
              (streams(compression_) ? 0 : 4 * stored_bytes_ + 64 * pitch_ + mebibyte);
}

std::optional<StripCoder> TiffBlocks::own_coder() const {
    const auto field = [&](std::uint32_t tag) -> std::size_t {
        return tiff_.field<std::uint16_t>(tag);
    };
    const std::size_t bits = field(TIFFTAG_BITSPERSAMPLE);
    if (!is_deflate(compression_) || by_row_ || by_hand_ || tile_depth_ > 1 ||
        field(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB ||
        (bits > 8 && TIFFIsByteSwapped(tiff_.get()) != 0))
        return std::nullopt;
    if (field(TIFFTAG_PREDICTOR) == PREDICTOR_NONE)
        return StripCoder();
    const std::size_t samples =
        field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG ? field(TIFFTAG_SAMPLESPERPIXEL) : 1;
    if (field(TIFFTAG_PREDICTOR) != PREDICTOR_HORIZONTAL || (bits != 8 && bits != 16) ||
        field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR || pitch_ != width_ * samples * bits / 8)
        return std::nullopt;
    return StripCoder{.row_bytes = pitch_, .sample_bytes = bits / 8, .predicted_samples = samples};
}

bool TiffBlocks::try_own_coder(std::uint32_t block, std::uint8_t* to) {
    if (!coder_)
        return false;
    const Place place = place_of(block);
    expect_in_file(place);
    return coder_->expand(structure_.file().bytes_at(place.offset, place.size),
                          {to, decoded_size(block)});
}

std::uint32_t TiffBlocks::count() const {
    if (tiled_)
        return TIFFNumberOfTiles(tiff_.get());
    if (!by_hand_)
        return TIFFNumberOfStrips(tiff_.get());
    const TiffEntry* offsets = BlockTables(directory_).offsets;
    const std::uint64_t listed = offsets && offsets->size > 0 ? offsets->count : 0;
    return static_cast<std::uint32_t>(page_.stride > 0 ? listed : listed / page_.planes);
}

TiffBlocks::Place TiffBlocks::place_of(std::uint32_t block) const {
    if (!by_hand_)
        return {TIFFGetStrileOffset(tiff_.get(), block),
                TIFFGetStrileByteCount(tiff_.get(), block)};
    // A volume lists the strips of all planes for one sample, and then those for the next.
    const std::uint64_t strips = divide_up(height_, stored_rows_);
    const std::uint64_t index =
        page_.stride > 0 ? block
                         : (block / strips * page_.planes + page_.plane) * strips + block % strips;
    const BlockTables tables(directory_);
    const auto offset = structure_.numbers(tables.offsets, index, 1);
    const auto size = structure_.numbers(tables.sizes, index, 1);
    if (offset.empty() || size.empty())
        structure_.file().fail("the TIFF is damaged: it lists too few strips for its planes");
    return {offset[0] + page_.plane * page_.stride, size[0]};
}

void TiffBlocks::decode(int left, int top, int sample, std::uint8_t* to) {
    TIFF* const tiff = tiff_.get();
    const auto plane = static_cast<std::uint16_t>(sample);
    const std::uint32_t block =
        tiled_ ? TIFFComputeTile(tiff, left, top, by_hand_ ? 0 : page_.plane, plane)
               : static_cast<std::uint32_t>(sample) * divide_up(height_, stored_rows_) +
                     top / stored_rows_;
    if (is_left_out(block)) {
        fill_with_no_data(to);
        return;
    }
    if (try_own_coder(block, to))
        return;
    if (!by_row_)
        check_sum(block);
    if (by_hand_ || tile_depth_ > 1)
        decode_plane(block, to);
    else if (by_row_)
        tiff_.check_decoded(TIFFReadScanline(tiff, to, top, plane) >= 0);
    else if (tiled_)
        tiff_.check_decoded(TIFFReadEncodedTile(tiff, block, to, -1) >= 0);
    else
        tiff_.check_decoded(TIFFReadEncodedStrip(tiff, block, to, -1) >= 0);
    // Checking a strip after its rows lets a lenient read keep them.
    if (by_row_ && ((top + 1) % stored_rows_ == 0 || top + 1 == height_))
        check_sum(block);
}

std::size_t TiffBlocks::decoded_size(std::uint32_t block) const {
    if (tiled_)
        return stored_bytes_;
    const int top = static_cast<int>(block % divide_up(height_, stored_rows_)) * stored_rows_;
    return TIFFVStripSize64(tiff_.get(), std::min(stored_rows_, height_ - top));
}

void TiffBlocks::expect_in_file(Place place) const {
    InputFile& file = structure_.file();
    if (place.offset > file.size() || place.size > file.size() - place.offset)
        file.fail_truncated();
}

void TiffBlocks::decode_plane(std::uint32_t block, std::uint8_t* to) {
    const Place place = place_of(block);
    expect_in_file(place);
    std::string coded = structure_.file().bytes_at(place.offset, place.size);
    tiff_.check_decoded(!coded.empty() && TIFFReadFromUserBuffer(
                                              tiff_.get(), block, coded.data(), std::ssize(coded),
                                              to, static_cast<tmsize_t>(decoded_size(block))) != 0);
}

/// GDAL may leave out the blocks that hold no data. In any other file that is damage.
bool TiffBlocks::is_left_out(std::uint32_t block) const {
    const Place place = place_of(block);
    if (place.offset != 0)
        return false;
    const TiffEntry* offsets = BlockTables(directory_).offsets;
    if (place.size != 0 || !offsets || offsets->count <= block ||
        std::ranges::none_of(directory_.entries, is_geographic, &TiffEntry::tag))
        structure_.file().fail("the TIFF is damaged: some of its pixels were never written");
    return true;
}

void TiffBlocks::fill_with_no_data(std::uint8_t* to) const {
    const std::string text = structure_.text(directory_.find(tag::gdal_no_data), 32);
    if (const auto number = wide_number(tiff_, structure_.file())) {
        const std::vector<float> values(bytes() / size_of(*number),
                                        std::strtof(text.c_str(), nullptr));
        Clipping ignored;
        write_numbers(values, 1, *number, to, ignored);
        return;
    }
    const auto value = static_cast<std::uint16_t>(std::strtoul(text.c_str(), nullptr, 10));
    const int bits = tiff_.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    std::memset(to, bits == 8 ? value : 0, bytes());
    for (std::size_t at = 0; bits == 16 && at + 1 < bytes(); at += 2)
        std::memcpy(to + at, &value, sizeof value);
}

void TiffBlocks::check_all() {
    for (std::uint32_t block = 0; block < count(); ++block)
        check_sum(block);
}

void TiffBlocks::check_sum(std::uint32_t block) {
    if (!is_deflate(compression_))
        return;
    const Place place = place_of(block);
    expect_in_file(place);
    // Some programs fill the last strip up to the size of the others, or beyond the page's.
    const auto size = checked_zlib_size(
        structure_.file(), place.offset, place.size, 4 * stored_bytes_ + 256 * kibibyte,
        tiff_.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB);
    if (!size)
        structure_.file().fail("the TIFF is damaged: its compressed pixels fail their checksum");
    // libtiff's faster inflater leaves the last pixels of such a strip unwritten, and succeeds.
    if (*size > decoded_size(block))
        tiff_.set(TIFFTAG_DEFLATE_SUBCODEC, DEFLATE_SUBCODEC_ZLIB);
}

} // namespace clfilter
