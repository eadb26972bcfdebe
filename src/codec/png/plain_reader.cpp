#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/deflate/deflate.hpp"
#include "codec/png/png.hpp"
#include "codec/png/prediction.hpp"
#include "codec/png/reconstruction.hpp"
#include "image/convert.hpp"

#include <isa-l/igzip_lib.h>

namespace clfilter {
namespace {

/// The content of a run of IDAT chunks, with their checksums tested.
class ImageData {
public:
    ImageData(InputFile& file, std::uint64_t offset) : file_(file) { begin_chunk(offset); }

    /// The next bytes, which last until the next call; none after the last chunk.
    std::span<std::uint8_t> next() {
        while (left_ == 0 && chunk_.type == "IDAT") {
            if (big_endian(Cursor(file_, chunk_.end() - 4).bytes(4), 0, 4) != crc_)
                file_.fail("damaged PNG: the checksum of its image data is wrong");
            begin_chunk(chunk_.end());
        }
        if (chunk_.type != "IDAT")
            return {};
        const std::span piece(buffer_.data(),
                              file_.read_at(chunk_.data + chunk_.size - left_, buffer_.data(),
                                            std::min(left_, buffer_.size())));
        if (piece.empty())
            file_.fail_truncated();
        left_ -= piece.size();
        crc_ = update_crc(crc_, text_of(piece));
        return piece;
    }

private:
    void begin_chunk(std::uint64_t offset) {
        chunk_ = chunk_at(file_, offset);
        left_ = chunk_.size;
        crc_ = update_crc(0, chunk_.type);
    }

    InputFile& file_;
    ChunkPlace chunk_;
    std::size_t left_ = 0;
    std::uint32_t crc_ = 0;
    std::vector<std::uint8_t> buffer_ = std::vector<std::uint8_t>(128 * kibibyte);
};

class PlainReader : public RowReader {
public:
    PlainReader(InputFile& file, const PngHeader& header, Metadata metadata)
        : file_(file), data_(file, header.first_data) {
        extent_ = header.extent;
        metadata_ = std::move(metadata);
        memory_ = 256 * kibibyte + 2 * (band_rows() + 1) * pitch();
        isal_inflate_init(&state_);
        state_.crc_flag = ISAL_ZLIB;
    }

    void read(Rows rows) override {
        for (int y = 0; y < rows.count; ++y, ++rows_done_) {
            if (decoded_.count == 0)
                decode_band();
            copy_rows(decoded_.slice(0, 1), rows.slice(y, 1));
            decoded_ = decoded_.slice(1, decoded_.count - 1);
            if (extent_.format.sample == Sample::u16)
                swap_big_endian(rows[y]);
        }
        if (rows_done_ == extent_.height)
            check_end();
    }

private:
    /// Many rows are inflated at once, since ISA-L copies its whole window at the end of each call.
    [[nodiscard]] std::size_t band_rows() const {
        const std::size_t rows = divide_up(256 * kibibyte, pitch());
        return round_up<std::size_t>(std::min<std::size_t>(rows, extent_.height),
                                     reconstructed_rows);
    }

    [[nodiscard]] std::size_t pitch() const {
        return extent_.row_bytes() + 2 * reconstruction_slack;
    }

    void decode_band() {
        const std::size_t size = extent_.row_bytes();
        const std::size_t line = size + 1;
        const std::size_t most = band_rows();
        lines_.resize(most * line + reconstruction_slack);
        band_.resize((most + 1) * pitch());
        std::uint8_t* first = &band_[pitch() + reconstruction_slack];
        if (rows_done_ > 0)
            std::memmove(first - pitch(), decoded_.data - pitch(), size);

        const std::size_t count =
            inflate(std::min<std::size_t>(most, extent_.height - rows_done_) * line) / line;
        if (count == 0)
            file_.fail_truncated();
        for (std::size_t y = 0; y < count; ++y)
            if (lines_[y * line] > static_cast<int>(Predictor::paeth))
                file_.fail("damaged PNG: a row has an unknown filter");
        // The rows that are made in vain lie in the spare room.
        for (std::size_t y = 0; y < count; y += reconstructed_rows)
            reconstruct(&lines_[y * line], size, extent_.format.pixel_bytes(), first + y * pitch(),
                        pitch());
        decoded_ = {first, pitch(), size, static_cast<int>(count)};
    }

    /// Fills `lines_` with up to `size` bytes; with fewer only at the end of the data.
    std::size_t inflate(std::size_t size) {
        state_.next_out = lines_.data();
        state_.avail_out = static_cast<std::uint32_t>(size);
        for (;;) {
            const int status = isal_inflate(&state_);
            if (status != ISAL_DECOMP_OK)
                file_.fail(status == ISAL_INCORRECT_CHECKSUM
                               ? "damaged PNG: the checksum of its pixels is wrong"
                               : "damaged PNG: its image data cannot be inflated");
            if (state_.avail_out == 0 || state_.block_state == ISAL_BLOCK_FINISH || !refill())
                return size - state_.avail_out;
        }
    }

    bool refill() {
        if (state_.avail_in == 0) {
            const auto piece = data_.next();
            state_.next_in = piece.data();
            state_.avail_in = static_cast<std::uint32_t>(piece.size());
        }
        return state_.avail_in != 0;
    }

    /// Reads on to the checksums. Some writers leave a few bytes past the last row, which can be
    /// no part of a picture.
    void check_end() {
        constexpr std::size_t harmless_bytes = 16;
        lines_.resize(64 * kibibyte);
        std::size_t inflated = 0;
        while (state_.block_state != ISAL_BLOCK_FINISH) {
            const std::size_t count = inflate(lines_.size());
            if (count == 0 && state_.block_state != ISAL_BLOCK_FINISH)
                file_.fail_truncated();
            inflated += count;
        }
        std::size_t unused = state_.avail_in;
        while (const std::size_t count = data_.next().size())
            unused += count;
        if (inflated > extent_.row_bytes() || unused > harmless_bytes)
            metadata_.losses.push_back(surplus_image_data());
        lines_ = std::vector<std::uint8_t>();
        band_ = std::vector<std::uint8_t>();
    }

    InputFile& file_;
    ImageData data_;
    inflate_state state_{};
    std::vector<std::uint8_t> lines_;
    std::vector<std::uint8_t> band_;
    /// The rows of `band_` that have not been given out. The one above is there too.
    Rows decoded_;
    int rows_done_ = 0;
};

} // namespace

std::unique_ptr<RowReader> open_plain_png(InputFile& file, const PngHeader& header,
                                          Metadata metadata) {
    return std::make_unique<PlainReader>(file, header, std::move(metadata));
}

} // namespace clfilter
