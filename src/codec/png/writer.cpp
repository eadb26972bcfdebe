#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/deflate/coding.hpp"
#include "codec/deflate/deflate.hpp"
#include "codec/deflate/piece_queue.hpp"
#include "codec/png/png.hpp"
#include "codec/png/prediction.hpp"
#include "image/convert.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Large enough that starting each block without history costs little. It depends on nothing but
/// the image, so neither do the file's bytes.
constexpr std::size_t block_bytes = 1 * mebibyte;

int block_rows_of(std::size_t row_bytes, int height) {
    return static_cast<int>(std::min<std::size_t>(divide_up(block_bytes, row_bytes), height));
}

/// Rows as PNG stores them, which are compressed together.
struct Block {
    std::vector<std::uint8_t> bytes; ///< The row above the block, then its own.
    std::size_t row_bytes = 0;
    std::size_t pixel_bytes = 0;
    bool last = false;

    [[nodiscard]] std::size_t rows() const { return bytes.size() / row_bytes - 1; }

    /// Appends `count` rows from `first` on, each as its predictor's number and its differences.
    void predict(Predictor predictor, std::size_t first, std::size_t count,
                 std::string& out) const {
        std::size_t at = out.size();
        out.resize(at + count * (row_bytes + 1));
        for (std::size_t y = first; y < first + count; ++y, at += row_bytes + 1) {
            out[at] = static_cast<char>(predictor);
            subtract_prediction(predictor, &bytes[(y + 1) * row_bytes], &bytes[y * row_bytes],
                                row_bytes, pixel_bytes,
                                reinterpret_cast<std::uint8_t*>(&out[at + 1]));
        }
    }
};

/// Has `deflate` compress two samples of the block, each one of its `parts`, under each predictor.
/// The usual guess, by the sum of the differences, is wrong for edge maps, text and graphics, which
/// often do best with none.
template <typename Deflate>
Predictor best_predictor(const Block& block, std::size_t parts, Deflate deflate) {
    const std::size_t rows = block.rows();
    const std::size_t count = divide_up(rows, parts);
    Predictor best = Predictor::none;
    std::size_t best_size = SIZE_MAX;
    for (const Predictor predictor : {Predictor::none, Predictor::above, Predictor::left,
                                      Predictor::paeth, Predictor::average}) {
        std::string sample;
        block.predict(predictor, (rows - count) / 4, count, sample);
        block.predict(predictor, (rows - count) * 3 / 4, count, sample);
        if (const std::size_t size = deflate(sample).size(); size < best_size) {
            best = predictor;
            best_size = size;
        }
    }
    return best;
}

template <typename Deflate>
Piece deflated(const Block& block, Predictor predictor, Deflate deflate) {
    std::string data;
    block.predict(predictor, 0, block.rows(), data);
    return {deflate(data), adler_of(data)};
}

Piece compress(const Block& block, int compression) {
    const auto isal = [&](std::string_view data) { return quick_piece(data, block.last); };
    const auto zlib = [&](int level) {
        return [&block, level](std::string_view data) {
            return thorough_piece(data, level, block.last);
        };
    };
    if (compression == 0)
        return deflated(block, Predictor::none, zlib(0));
    Piece quick = deflated(block, best_predictor(block, 64, isal), isal);
    const bool flat = is_flat(quick.bytes.size(), block.rows() * (block.row_bytes + 1));
    if (compression == 1 || (compression == 2 && !flat))
        return quick;
    Piece thorough = deflated(block, best_predictor(block, 16, zlib(flat ? 6 : 3)),
                              zlib(flat ? std::max(compression, 6) : compression));
    return thorough.bytes.size() < quick.bytes.size() ? std::move(thorough) : std::move(quick);
}

class PngWriter : public RowWriter {
public:
    PngWriter(AtomicFile& file, const Page& page, const WriteOptions& options)
        : file_(file), extent_(page.extent), bilevel_(page.bilevel),
          bits_(static_cast<int>(std::bit_ceil<unsigned>(page.bits()))),
          compression_(options.compression),
          row_bytes_(bits_ < 8 ? divide_up(extent_.width * bits_, 8) : extent_.row_bytes()),
          block_rows_(block_rows_of(row_bytes_, extent_.height)), rows_(row_bytes_),
          pieces_(options.threads, std::bind_front(&PngWriter::write_piece, this)) {
        const PixelFormat format = extent_.format;
        const int colour_type =
            page.has_palette() ? 3 : (format.colours() == 3 ? 2 : 0) | (format.has_alpha() ? 4 : 0);
        const std::string header = number_bytes(extent_.width, 4, Endian::big) +
                                   number_bytes(extent_.height, 4, Endian::big) +
                                   static_cast<char>(bits_) + static_cast<char>(colour_type) +
                                   std::string(3, '\0');
        file_.write(std::string(png_signature) + png_chunk("IHDR", header) +
                    png_metadata_chunks(page));
    }

    void write(ConstRows rows) override {
        const std::size_t full = (block_rows_ + 1) * row_bytes_;
        for (int y = 0; y < rows.count; ++y) {
            rows_.reserve(full);
            if (bilevel_) {
                rows_.resize(rows_.size() + row_bytes_);
                pack_bits(rows[y], last_row().data(), true);
            } else if (bits_ < 8) {
                rows_.resize(rows_.size() + row_bytes_);
                pack_numbers(rows[y], Sample::u8, bits_, last_row().data());
            } else {
                rows_.insert(rows_.end(), rows[y].begin(), rows[y].end());
            }
            if (extent_.format.sample == Sample::u16)
                swap_big_endian(last_row());
            if (++rows_done_ == extent_.height || rows_.size() == full)
                submit(std::exchange(rows_, {last_row().begin(), last_row().end()}));
        }
    }

    void write_coded(const CodedPart& part) override {
        rows_done_ = std::min(rows_done_ + block_rows_, extent_.height);
        if (part.is_raw)
            submit({bytes_of(part.bytes), bytes_of(part.bytes) + part.bytes.size()});
        else
            pieces_.add(part);
    }

    void finish() override {
        pieces_.finish();
        file_.write(png_chunk("IDAT", number_bytes(adler_, 4, Endian::big)) +
                    png_chunk("IEND", ""));
    }

private:
    std::span<std::uint8_t> last_row() { return std::span(rows_).last(row_bytes_); }

    void submit(std::vector<std::uint8_t> bytes) {
        const bool is_last = rows_done_ == extent_.height;
        pieces_.add(
            std::bind_front(compress,
                            Block{std::move(bytes), row_bytes_,
                                  static_cast<std::size_t>(extent_.format.pixel_bytes()), is_last},
                            compression_),
            is_last);
    }

    /// As a chunk of its own.
    void write_piece(std::string_view bytes, std::uint32_t adler) {
        const std::string start = "IDAT" + std::string(rows_written_ == 0 ? zlib_header : "");
        const int rows = std::min(block_rows_, extent_.height - rows_written_);
        rows_written_ += rows;
        adler_ = joined_adler(adler_, adler, rows * (row_bytes_ + 1));
        file_.write(number_bytes(start.size() - 4 + bytes.size(), 4, Endian::big) + start);
        file_.write(bytes);
        file_.write(number_bytes(update_crc(update_crc(0, start), bytes), 4, Endian::big));
    }

    AtomicFile& file_;
    Extent extent_;
    bool bilevel_;
    int bits_;
    int compression_;
    std::size_t row_bytes_;
    int block_rows_;
    std::vector<std::uint8_t> rows_; ///< The bytes of the next Block.
    int rows_done_ = 0;
    int rows_written_ = 0;
    std::uint32_t adler_ = 1;
    PieceQueue pieces_;
};

std::size_t png_writer_memory(const Extent& extent, const WriteOptions& options) {
    const std::size_t row = extent.row_bytes() + 1;
    const int rows = block_rows_of(extent.row_bytes(), extent.height);
    const std::size_t block = (rows + 1) * row;
    // Each thread has a block, its differences, two codings of them and a compressor's tables.
    // Beside them one block is being filled, and one coding is being written.
    return PieceQueue::most_at_work(options.threads, divide_up(extent.height, rows)) *
               (5 * block + 512 * kibibyte) +
           2 * block;
}

} // namespace

FileFormat streaming_png(FileFormat format) {
    format.reader = open_png;
    format.writer = make_writer<PngWriter>;
    format.copier = copy_png;
    format.stores = [](PixelFormat any) { return any; };
    format.bilevel = FileFormat::Bilevel::on_request;
    format.holds_profile = true;
    format.holds = {
        .own = HeldMetadata::Own::png_chunks, .exif_and_xmp = true, .iptc = true, .density = true};
    format.holds_codes = [](const Codes& codes, PixelFormat picture) {
        const int highest = codes.highest;
        return codes.has_small_palette() || (picture.channels == 1 && !codes.is_inverted &&
                                             (highest == 1 || highest == 3 || highest == 15));
    };
    format.writer_pixel_bytes = nullptr;
    format.writer_memory = png_writer_memory;
    format.device_coding = FileFormat::DeviceCoding::deflate;
    format.coding = [](const Extent& extent, const Metadata&, const WriteOptions&) {
        return std::any(DeflateCoding{DeflateCoding::Form::png,
                                      block_rows_of(extent.row_bytes(), extent.height)});
    };
    return format;
}

} // namespace clfilter
