#pragma once

#include "codec/codec.hpp"
#include "codec/deflate/piece_queue.hpp"

namespace clfilter {

/// Makes a zlib stream of rows as PNG predicts them, which PDF takes too.
class PngRowCoder : public RowSink {
public:
    using Write = std::function<void(std::string_view start, std::string_view rest)>;

    /// The samples of `page` get as many bits as PNG has for them.
    PngRowCoder(const Page& page, const WriteOptions& options, Write write);

    [[nodiscard]] int bits() const { return bits_; }

    void write(ConstRows rows) override;
    void write_coded(const CodedPart& part) override;
    void finish();

    /// The rows that are compressed together.
    static int block_rows(std::size_t row_bytes, int height);
    static std::size_t memory(const Extent& extent, const WriteOptions& options);

private:
    std::span<std::uint8_t> last_row() { return std::span(rows_).last(row_bytes_); }
    void submit(std::vector<std::uint8_t> bytes);
    void write_piece(std::string_view bytes, std::uint32_t adler);

    Write write_;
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

} // namespace clfilter
