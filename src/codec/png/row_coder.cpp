#include "codec/png/row_coder.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/deflate/deflate.hpp"
#include "codec/png/prediction.hpp"
#include "image/convert.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Large enough that starting each block without history costs little. It depends on nothing but
/// the image, so neither do the file's bytes.
constexpr std::size_t block_bytes = 1 * mebibyte;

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

} // namespace

PngRowCoder::PngRowCoder(const Page& page, const WriteOptions& options, Write write)
    : write_(std::move(write)), extent_(page.extent), bilevel_(page.bilevel),
      bits_(static_cast<int>(std::bit_ceil<unsigned>(page.bits()))),
      compression_(options.compression),
      row_bytes_(bits_ < 8 ? divide_up(extent_.width * bits_, 8) : extent_.row_bytes()),
      block_rows_(block_rows(row_bytes_, extent_.height)), rows_(row_bytes_),
      pieces_(options.threads, std::bind_front(&PngRowCoder::write_piece, this)) {}

int PngRowCoder::block_rows(std::size_t row_bytes, int height) {
    return static_cast<int>(std::min<std::size_t>(divide_up(block_bytes, row_bytes), height));
}

void PngRowCoder::write(ConstRows rows) {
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

void PngRowCoder::write_coded(const CodedPart& part) {
    rows_done_ = std::min(rows_done_ + block_rows_, extent_.height);
    if (part.is_raw)
        submit({bytes_of(part.bytes), bytes_of(part.bytes) + part.bytes.size()});
    else
        pieces_.add(part);
}

void PngRowCoder::finish() {
    pieces_.finish();
    write_("", number_bytes(adler_, 4, Endian::big));
}

void PngRowCoder::submit(std::vector<std::uint8_t> bytes) {
    const bool is_last = rows_done_ == extent_.height;
    pieces_.add(
        std::bind_front(compress,
                        Block{std::move(bytes), row_bytes_,
                              static_cast<std::size_t>(extent_.format.pixel_bytes()), is_last},
                        compression_),
        is_last);
}

void PngRowCoder::write_piece(std::string_view bytes, std::uint32_t adler) {
    write_(rows_written_ == 0 ? zlib_header : "", bytes);
    const int rows = std::min(block_rows_, extent_.height - rows_written_);
    rows_written_ += rows;
    adler_ = joined_adler(adler_, adler, rows * (row_bytes_ + 1));
}

std::size_t PngRowCoder::memory(const Extent& extent, const WriteOptions& options) {
    const std::size_t row = extent.row_bytes() + 1;
    const int rows = block_rows(extent.row_bytes(), extent.height);
    const std::size_t block = (rows + 1) * row;
    // Each thread has a block, its differences, two codings of them and a compressor's tables.
    // Beside them one block is being filled, and one coding is being written.
    return PieceQueue::most_at_work(options.threads, divide_up(extent.height, rows)) *
               (5 * block + 512 * kibibyte) +
           2 * block;
}

} // namespace clfilter
