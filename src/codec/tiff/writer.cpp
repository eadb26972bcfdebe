#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/deflate/coding.hpp"
#include "codec/deflate/deflate.hpp"
#include "codec/tiff/handle.hpp"
#include "codec/tiff/page_fields.hpp"
#include "codec/tiff/samples.hpp"
#include "codec/tiff/strip_coder.hpp"
#include "codec/tiff/tiff.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/tiff_tags/descriptions.hpp"
#include "image/convert.hpp"

namespace clfilter {
namespace {

constexpr std::size_t strip_bytes = 256 * kibibyte;

std::size_t stored_row_bytes(const Page& page) {
    return divide_up<std::size_t>(std::size_t{1} * page.extent.width * page.samples() * page.bits(),
                                  8);
}

int strip_rows_of(const Page& page) {
    return std::min(static_cast<int>(divide_up(strip_bytes, stored_row_bytes(page))),
                    page.extent.height);
}

/// Many readers lack the predictors for other numbers.
bool stores_differences(const Page& page) {
    return !is_real(page.number) && (page.bits() == 8 || page.bits() == 16) && !page.has_palette();
}

std::any strip_coding(const Extent& extent, const Metadata& metadata, const WriteOptions&) {
    const Page page{extent, {.array_order = metadata.array_order}};
    // Tags for the samples' range need the rows.
    const auto is_range = [](const auto& field) {
        return use_of_tag(field.first) == TagUse::range;
    };
    if (page.is_planar() || std::ranges::any_of(metadata.tiff.values, is_range))
        return {};
    using Form = DeflateCoding::Form;
    return DeflateCoding{stores_differences(page) ? Form::differences : Form::plain,
                         strip_rows_of(page)};
}

/// A plain TIFF ends at 4 GiB. The choice must be made before any strip is compressed, and before
/// the size of later pages is known, or in a stream even their number.
bool needs_big_tiff(const Page& page) {
    return page.count == 0 ||
           stored_row_bytes(page) * page.extent.height > 3584 * mebibyte / page.count;
}

class TiffWriter : public RowWriter {
public:
    TiffWriter(AtomicFile& file, const Page& page, const WriteOptions& options)
        : file_(file), tiff_(file, needs_big_tiff(page)), compression_(options.compression),
          pieces_(options.threads, std::bind_front(&TiffWriter::write_piece, this)) {
        TiffWriter::add(page);
    }

    void add(const Page& page) override {
        const auto [width, height, format] = page.extent;
        const Codes* codes = page.metadata.codes.get();
        bilevel_ = page.bilevel;
        bits_ = page.bits();
        row_bytes_ = stored_row_bytes(page);
        const int strip_rows = strip_rows_of(page);
        strip_size_ = row_bytes_ * strip_rows;
        taken_ = written_ = 0;
        planes_ = page.is_planar() ? page.samples() : 1;
        strips_ = divide_up(height, strip_rows);
        sample_bytes_ = size_of(page.number);

        tiff_.set(TIFFTAG_IMAGEWIDTH, width);
        tiff_.set(TIFFTAG_IMAGELENGTH, height);
        tiff_.set(TIFFTAG_BITSPERSAMPLE, bits_);
        if (sample_format_of(page.number) != SAMPLEFORMAT_UINT)
            tiff_.set(TIFFTAG_SAMPLEFORMAT, sample_format_of(page.number));
        tiff_.set(TIFFTAG_SAMPLESPERPIXEL, page.samples());
        tiff_.set(TIFFTAG_PLANARCONFIG, planes_ > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        tiff_.set(TIFFTAG_ROWSPERSTRIP, strip_rows);
        tiff_.set(TIFFTAG_ORIENTATION, page.metadata.orientation);
        const bool is_inverted =
            codes ? codes->is_inverted : bilevel_ && !page.metadata.tiff.black_is_zero;
        sets_light_bits_ = codes || !is_inverted;
        const int grey = page.has_palette() ? PHOTOMETRIC_PALETTE
                         : is_inverted      ? PHOTOMETRIC_MINISWHITE
                                            : PHOTOMETRIC_MINISBLACK;
        if (codes && page.has_palette())
            set_palette(codes->palette);
        const bool rgb = format.colours() == 3 && !page.metadata.tiff.bands;
        tiff_.set(TIFFTAG_PHOTOMETRIC, rgb ? PHOTOMETRIC_RGB : grey);
        std::vector<std::uint16_t> extras(page.samples() - (rgb ? 3 : 1), EXTRASAMPLE_UNSPECIFIED);
        if (format.has_alpha())
            extras[extras.size() - 1 - (page.metadata.bands - page.metadata.bands_before_alpha)] =
                EXTRASAMPLE_UNASSALPHA;
        if (!extras.empty())
            tiff_.set(TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
        if (page.count != 1)
            tiff_.set(TIFFTAG_SUBFILETYPE, FILETYPE_PAGE);
        for (const std::string& text : page.metadata.tiff.descriptions)
            imagej_stack_ |= page.count != 1 && description_kind(text) == Description::imagej;
        choose_coding(page);
        fields_.emplace(page, page_number_);
    }

    void write(ConstRows rows) override {
        fields_->measure(rows);
        for (int y = 0; y < rows.count; ++y) {
            strip_.resize(strip_size_);
            if (bilevel_)
                pack_bits(rows[y], &strip_[filled_], sets_light_bits_);
            else if (bits_ % 8 != 0)
                pack_numbers(rows[y], integer_sample(bits_), bits_, &strip_[filled_]);
            else
                std::memcpy(&strip_[filled_], rows[y].data(), row_bytes_);
            filled_ += row_bytes_;
            if (filled_ == strip_.size())
                write_strip();
        }
    }

    void write_coded(const CodedPart& part) override {
        if (part.is_raw) {
            submit({bytes_of(part.bytes), bytes_of(part.bytes) + part.bytes.size()});
        } else {
            ++taken_;
            pieces_.add(part);
        }
    }

    void finish() override {
        if (filled_ > 0)
            write_strip();
        pieces_.finish();
        // libtiff appends the directory, at an even offset.
        const auto offset = round_up<std::uint64_t>(file_.size(), 2);
        tiff_.check(TIFFWriteDirectory(tiff_.get()) != 0);
        fields_->add_to_directory(file_, offset, TIFFIsBigTIFF(tiff_.get()) != 0);
        ++page_number_;
    }

private:
    void set_palette(const std::vector<Codes::Colour>& palette) {
        std::array<std::vector<std::uint16_t>, 3> map;
        for (std::size_t c = 0; c < map.size(); ++c) {
            for (const Codes::Colour& colour : palette)
                map[c].push_back(colour[c]);
            map[c].resize(std::size_t{1} << bits_);
        }
        tiff_.set(TIFFTAG_COLORMAP, map[0].data(), map[1].data(), map[2].data());
    }

    void choose_coding(const Page& page) {
        coder_.reset();
        // ImageJ takes its uncompressed planes to follow one another with no directory between
        // them, so they are stored as deflate's uncompressed blocks.
        if (compression_ == 0 && !imagej_stack_) {
            tiff_.set(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
        } else if (bilevel_) {
            tiff_.set(TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4);
        } else {
            tiff_.set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
            coder_ = {compression_, row_bytes_ / planes_, sample_bytes_,
                      stores_differences(page) ? page.samples() / planes_ : 0};
            if (stores_differences(page))
                tiff_.set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
        }
    }

    void write_strip() {
        strip_.resize(std::exchange(filled_, 0));
        if (planes_ == 1) {
            submit(std::exchange(strip_, {}));
            return;
        }
        for (std::uint32_t plane = 0; plane < planes_; ++plane) {
            std::vector<std::uint8_t> part(strip_.size() / planes_);
            for (std::size_t at = 0; at < part.size(); at += sample_bytes_)
                std::memcpy(&part[at], &strip_[at * planes_ + plane * sample_bytes_],
                            sample_bytes_);
            submit(std::move(part));
        }
    }

    /// They come with all planes of some rows together.
    [[nodiscard]] std::uint32_t strip_number(std::uint32_t turn) const {
        return turn % planes_ * strips_ + turn / planes_;
    }

    void submit(std::vector<std::uint8_t> strip) {
        const std::uint32_t turn = taken_++;
        const auto size = static_cast<tmsize_t>(strip.size());
        if (coder_)
            pieces_.add(
                [coder = *coder_, own = std::move(strip)]() mutable {
                    return coder.compress(std::move(own));
                },
                taken_ == strips_ * planes_);
        else
            tiff_.check(
                TIFFWriteEncodedStrip(tiff_.get(), strip_number(turn), strip.data(), size) == size);
    }

    void write_piece(std::string_view bytes, std::uint32_t adler) {
        stream_.assign(zlib_header).append(bytes).append(number_bytes(adler, 4, Endian::big));
        const auto size = static_cast<tmsize_t>(stream_.size());
        tiff_.check(
            TIFFWriteRawStrip(tiff_.get(), strip_number(written_++), stream_.data(), size) == size);
    }

    AtomicFile& file_;
    TiffHandle tiff_;
    int compression_;
    int page_number_ = 0;
    bool imagej_stack_ = false;
    std::optional<PageFields> fields_;
    bool bilevel_ = false;
    bool sets_light_bits_ = false;
    int bits_ = 8;
    std::size_t row_bytes_ = 0;
    std::vector<std::uint8_t> strip_;
    std::size_t filled_ = 0;
    std::size_t strip_size_ = 0;
    std::uint32_t taken_ = 0;   ///< The strips of this page that have come.
    std::uint32_t written_ = 0; ///< Those that `pieces_` has written.
    std::uint32_t strips_ = 1;  ///< Of each plane.
    std::uint32_t planes_ = 1;
    std::size_t sample_bytes_ = 1;
    std::optional<StripCoder> coder_; ///< Nothing if libtiff codes this page.
    std::string stream_;
    PieceQueue pieces_;
};

std::size_t tiff_writer_memory(const Extent& extent, const WriteOptions& options) {
    // A strip is held as it came, and in two codings. Its offset and size are held by libtiff
    // and again while the directory is rewritten. The fax coder has 16 bytes for each column.
    const std::size_t strips = extent.row_bytes() * extent.height / strip_bytes + 1;
    const std::size_t coder = options.depth == 1 ? 20 * extent.row_bytes() : mebibyte;
    return PieceQueue::most_at_work(options.threads, strips) *
               (4 * (strip_bytes + extent.row_bytes()) + coder) +
           128 * strips;
}

} // namespace

FileFormat tiff_format() {
    FileFormat format = tiff_without_codec();
    format.reader = open_tiff_reader;
    format.writer = make_writer<TiffWriter>;
    format.bilevel = FileFormat::Bilevel::on_request;
    format.numbers = FileFormat::Numbers::any;
    format.holds_pages = format.holds_bands = format.holds_profile = true;
    format.holds = {
        .own = HeldMetadata::Own::tiff_tags, .exif_and_xmp = true, .iptc = true, .density = true};
    format.holds_codes = [](const Codes& codes, PixelFormat) {
        return !codes.has_transparency() && std::has_single_bit(codes.highest + 1U);
    };
    format.writer_memory = tiff_writer_memory;
    format.device_coding = FileFormat::DeviceCoding::deflate;
    format.coding = strip_coding;
    format.copier = copy_tiff;
    format.can_copy = can_copy_tiff;
    return format;
}

} // namespace clfilter
