#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string_view>

namespace clfilter {

/// A view of consecutive rows. It carries its own pitch, so no caller computes a row's address.
template <typename Byte>
struct BasicRows {
    Byte* data = nullptr;
    std::size_t pitch = 0;     ///< Bytes from the start of one row to the start of the next.
    std::size_t row_bytes = 0; ///< Bytes of pixels in a row; at most `pitch`.
    int count = 0;

    std::span<Byte> operator[](int row) const {
        return {data + static_cast<std::size_t>(row) * pitch, row_bytes};
    }
    [[nodiscard]] BasicRows slice(int first, int rows) const {
        return {data + static_cast<std::size_t>(first) * pitch, pitch, row_bytes, rows};
    }
    operator BasicRows<const Byte>() const { return {data, pitch, row_bytes, count}; }
};

using Rows = BasicRows<std::uint8_t>;
using ConstRows = BasicRows<const std::uint8_t>;

inline void copy_rows(ConstRows from, Rows to) {
    for (int y = 0; y < from.count; ++y)
        std::memcpy(to[y].data(), from[y].data(), from.row_bytes);
}

/// Gives an image's rows once, from top to bottom.
class RowSource {
public:
    virtual ~RowSource() = default;
    /// Fills `rows` with the next ones.
    virtual void read(Rows rows) = 0;
};

/// The next part of a picture that has been coded elsewhere, in the way that its file's writer
/// has stated.
struct CodedPart {
    std::string_view bytes;
    std::uint32_t adler = 0; ///< For deflate: the checksum of what it inflates to.
    /// For deflate: it is not compressed yet. It has its rows as the file stores them, after the
    /// row above them in a PNG.
    bool is_raw = false;
};

/// Takes an image's rows once, from top to bottom.
class RowSink {
public:
    virtual ~RowSink() = default;
    virtual void write(ConstRows rows) = 0;
    /// In place of all rows.
    virtual void write_coded(const CodedPart& /*part*/) {
        throw std::logic_error("this sink takes only rows");
    }
};

} // namespace clfilter
