#include "base/bytes.hpp"
#include "codec/deflate/coding.hpp"
#include "codec/deflate/deflate.hpp"
#include "codec/density.hpp"
#include "codec/png/png.hpp"
#include "codec/png/row_coder.hpp"
#include "image/palette.hpp"

namespace clfilter {
namespace {

std::string four_bytes_of(std::uint64_t number) {
    return number_bytes(number, 4, Endian::big);
}

class PngWriter : public RowWriter {
public:
    PngWriter(AtomicFile& file, const Page& page, WriteOptions options)
        : file_(file), options_(std::move(options)), frames_(page.count) {
        begin_rows(page);
        const PixelFormat format = page.extent.format;
        const int colour_type =
            page.has_palette() ? 3 : (format.colours() == 3 ? 2 : 0) | (format.has_alpha() ? 4 : 0);
        const std::string header = sides_of(page) + static_cast<char>(rows_->bits()) +
                                   static_cast<char>(colour_type) + std::string(3, '\0');
        file_.write(std::string(png_signature) + png_chunk("IHDR", header) +
                    png_metadata_chunks(page));
        if (frames_ == 1)
            return;
        file_.write(
            png_chunk("acTL", four_bytes_of(frames_) + four_bytes_of(page.metadata.timing.plays)));
        write_control(page);
    }

    void add(const Page& page) override {
        write_control(page);
        begin_rows(page);
    }
    void write(ConstRows rows) override { rows_->write(rows); }
    void write_coded(const CodedPart& part) override { rows_->write_coded(part); }

    void finish() override {
        rows_->finish();
        if (++frames_done_ == frames_)
            file_.write(png_chunk("IEND", ""));
    }

private:
    static std::string sides_of(const Page& page) {
        return four_bytes_of(page.extent.width) + four_bytes_of(page.extent.height);
    }

    void begin_rows(const Page& page) {
        rows_ = std::make_unique<PngRowCoder>(page, options_,
                                              std::bind_front(&PngWriter::write_data, this));
    }

    /// Each frame is whole, and replaces the one before it.
    void write_control(const Page& page) {
        const Timing& timing = page.metadata.timing;
        std::array delay{timing.numerator, timing.denominator};
        if (timing.numerator > UINT16_MAX)
            delay = nearest_fraction(timing.ms() / 1000, UINT16_MAX);
        file_.write(
            png_chunk("fcTL", four_bytes_of(sequence_++) + sides_of(page) + std::string(8, '\0') +
                                  number_bytes(delay[0], 2, Endian::big) +
                                  number_bytes(delay[1], 2, Endian::big) + std::string(2, '\0')));
    }

    /// As a chunk of its own.
    void write_data(std::string_view first, std::string_view bytes) {
        const std::string start =
            (frames_done_ == 0 ? "IDAT" : "fdAT" + four_bytes_of(sequence_++)) + std::string(first);
        file_.write(four_bytes_of(start.size() - 4 + bytes.size()) + start);
        file_.write(bytes);
        file_.write(four_bytes_of(update_crc(update_crc(0, start), bytes)));
    }

    AtomicFile& file_;
    WriteOptions options_;
    int frames_;
    int frames_done_ = 0;
    std::uint32_t sequence_ = 0;
    std::unique_ptr<PngRowCoder> rows_;
};

/// Holds a still picture until its colours are known.
class PaletteWriter : public RowWriter {
public:
    PaletteWriter(AtomicFile& file, Page page, WriteOptions options, int colours)
        : file_(file), page_(std::move(page)), options_(std::move(options)), colours_(colours) {
        pixels_.reserve(page_.extent.pixels());
    }

    void write(ConstRows rows) override { append_pixels(pixels_, rows, page_.extent.format); }

    void finish() override {
        const Indexed indexed = with_palette(std::exchange(pixels_, {}), colours_);
        Codes codes;
        for (const auto [red, green, blue, alpha] : indexed.palette)
            codes.add_colour(red, green, blue, alpha);
        const std::size_t count = codes.palette.size();
        codes.highest = count <= 2 ? 1 : count <= 4 ? 3 : count <= 16 ? 15 : 0;
        page_.metadata.codes = std::make_shared<const Codes>(std::move(codes));
        page_.extent.format.channels = 1;
        PngWriter writer(file_, page_, options_);
        const std::size_t width = page_.extent.width;
        writer.write({indexed.indices.data(), width, width, page_.extent.height});
        writer.finish();
    }

private:
    AtomicFile& file_;
    Page page_;
    WriteOptions options_;
    int colours_;
    std::vector<Rgba> pixels_;
};

std::unique_ptr<RowWriter> make_png_writer(AtomicFile& file, const Page& page,
                                           const WriteOptions& options) {
    if (const auto colours = options.palette_for(page.metadata))
        return std::make_unique<PaletteWriter>(file, page, options, *colours);
    return std::make_unique<PngWriter>(file, page, options);
}

} // namespace

FileFormat streaming_png(FileFormat format) {
    format.reader = open_png;
    format.writer = make_png_writer;
    format.copier = copy_png;
    format.stores = [](PixelFormat any) { return any; };
    format.bilevel = FileFormat::Bilevel::on_request;
    format.holds_profile = format.holds_frames = format.takes_palette = true;
    format.holds = {
        .own = HeldMetadata::Own::png_chunks, .exif_and_xmp = true, .iptc = true, .density = true};
    format.holds_codes = [](const Codes& codes, PixelFormat picture) {
        const int highest = codes.highest;
        return codes.has_small_palette() || (picture.channels == 1 && !codes.is_inverted &&
                                             (highest == 1 || highest == 3 || highest == 15));
    };
    format.writer_pixel_bytes = nullptr;
    format.writer_memory = PngRowCoder::memory;
    format.device_coding = FileFormat::DeviceCoding::deflate;
    format.coding = [](const Extent& extent, const Metadata&, const WriteOptions&) {
        return std::any(DeflateCoding{DeflateCoding::Form::png,
                                      PngRowCoder::block_rows(extent.row_bytes(), extent.height)});
    };
    return format;
}

} // namespace clfilter
