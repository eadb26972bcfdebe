#include "codec/pdf/picture_coders.hpp"

#include "base/sizes.hpp"
#include "codec/jpeg/compressor.hpp"
#include "codec/png/row_coder.hpp"
#include "image/convert.hpp"

#include <tiffio.h>

namespace clfilter::pdf {
namespace {

/// libtiff codes Group 4 only into a TIFF. So it writes one of a single strip, of which all else is
/// dropped.
class FaxCoder : public Coder {
public:
    FaxCoder(const Extent& extent, Write write)
        : extent_(extent), write_(std::move(write)), packed_(divide_up(extent.width, 8)) {
        const auto read = [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; };
        const auto collect = [](thandle_t self, void* bytes, tmsize_t size) {
            static_cast<FaxCoder*>(self)->coded_.append(static_cast<const char*>(bytes), size);
            return size;
        };
        const auto seek = [](thandle_t, toff_t offset, int whence) -> toff_t {
            return whence == SEEK_END ? 8 : offset;
        };
        tiff_.reset(TIFFClientOpen(
            "", "w", this, read, collect, seek, [](thandle_t) { return 0; },
            [](thandle_t) -> toff_t { return 0; }, nullptr, nullptr));
        check(tiff_ != nullptr);
        for (const auto& [tag, value] : {std::pair(TIFFTAG_IMAGEWIDTH, extent.width),
                                         {TIFFTAG_IMAGELENGTH, extent.height},
                                         {TIFFTAG_ROWSPERSTRIP, extent.height},
                                         {TIFFTAG_BITSPERSAMPLE, 1},
                                         {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE},
                                         {TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4}})
            check(TIFFSetField(tiff_.get(), tag, value) != 0);
        check(TIFFWriteBufferSetup(tiff_.get(), nullptr, 64 * kibibyte) != 0);
        coded_.clear();
    }

    [[nodiscard]] std::string entries() const override {
        return fmt::format("/BitsPerComponent 1 /Filter /CCITTFaxDecode /DecodeParms << /K -1 "
                           "/Columns {} /Rows {} >>",
                           extent_.width, extent_.height);
    }

    void write(ConstRows rows) override {
        for (int y = 0; y < rows.count; ++y) {
            pack_bits(rows[y], packed_.data(), false);
            check(TIFFWriteScanline(tiff_.get(), packed_.data(), rows_done_++, 0) == 1);
        }
        write_(std::exchange(coded_, {}));
    }

    void finish() override {
        check(TIFFFlushData(tiff_.get()) != 0);
        write_(coded_);
    }

private:
    static void check(bool succeeded) {
        if (!succeeded)
            throw std::bad_alloc();
    }

    Extent extent_;
    Write write_;
    Bytes packed_;
    std::uint32_t rows_done_ = 0;
    std::string coded_; ///< Before `tiff_`, which adds its directory as it goes.
    std::unique_ptr<TIFF, decltype(&TIFFCleanup)> tiff_{nullptr, TIFFCleanup};
};

class DeflateCoder : public Coder {
public:
    DeflateCoder(const Extent& extent, const WriteOptions& options, Write write)
        : extent_(extent),
          rows_({extent}, options, [write = std::move(write)](auto start, auto rest) {
              write(start);
              write(rest);
          }) {}

    [[nodiscard]] std::string entries() const override {
        return fmt::format(
            "/BitsPerComponent {0} /Filter /FlateDecode /DecodeParms << /Predictor 15 /Colors {1} "
            "/BitsPerComponent {0} /Columns {2} >>",
            rows_.bits(), extent_.format.channels, extent_.width);
    }
    void write(ConstRows rows) override { rows_.write(rows); }
    void finish() override { rows_.finish(); }

private:
    Extent extent_;
    PngRowCoder rows_;
};

class JpegCoder : public Coder {
public:
    JpegCoder(const Extent& extent, const libjpeg::Compressor::Settings& settings, Write write)
        : given_(extent.format), row_({extent.width, 1, {given_.channels, Sample::u8}}),
          compressor_(
              extent.with(row_.format()), settings,
              [write = std::move(write), start = "\xFF\xD8"](std::string_view bytes) mutable {
                  write(std::exchange(start, ""));
                  write(bytes);
              }) {}

    [[nodiscard]] std::string entries() const override {
        return "/BitsPerComponent 8 /Filter /DCTDecode";
    }

    void write(ConstRows rows) override {
        if (given_ == row_.format())
            return compressor_.write(rows);
        Clipping none;
        for (int y = 0; y < rows.count; ++y) {
            convert_rows(rows.slice(y, 1), given_, row_.rows(), row_.format(), none);
            compressor_.write(row_.rows());
        }
    }
    void finish() override { compressor_.finish(); }

private:
    PixelFormat given_;
    Image row_;
    libjpeg::Compressor compressor_;
};

} // namespace

std::unique_ptr<Coder> fax_coder(const Extent& extent, Coder::Write write) {
    return std::make_unique<FaxCoder>(extent, std::move(write));
}

std::unique_ptr<Coder> deflate_coder(const Extent& extent, const WriteOptions& options,
                                     Coder::Write write) {
    return std::make_unique<DeflateCoder>(extent, options, std::move(write));
}

std::unique_ptr<Coder> jpeg_coder(const Extent& extent, const Metadata& source,
                                  const WriteOptions& options, Coder::Write write) {
    // Fitted tables would hold the whole page.
    libjpeg::Compressor::Settings settings(options, source);
    settings.is_progressive = settings.fits_tables = false;
    return std::make_unique<JpegCoder>(extent, settings, std::move(write));
}

} // namespace clfilter::pdf
