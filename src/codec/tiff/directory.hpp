#pragma once

#include "codec/ifd.hpp"
#include "codec/input_file.hpp"

#include <optional>

namespace clfilter {

/// Turns numbers of `size` bytes into the other byte order.
void swap_numbers(std::string& bytes, std::size_t size);

/// A field of a directory, whose value has not been read.
struct TiffEntry {
    int tag = 0;
    int type = 0;
    std::uint64_t count = 0;
    std::uint64_t position = 0; ///< Of the value.
    std::uint64_t size = 0;     ///< Of the value; 0 unless its type is known and the file has it.
};

/// Unlike a `Directory`, it leaves no field out, so that each can be accounted for.
struct TiffDirectory {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t next = 0;
    std::vector<TiffEntry> entries;

    [[nodiscard]] const TiffEntry* find(int tag) const;
};

/// The directories and values of a TIFF or BigTIFF file.
class TiffStructure {
public:
    explicit TiffStructure(InputFile& file);

    [[nodiscard]] InputFile& file() const { return file_; }
    [[nodiscard]] Endian order() const { return order_; }
    [[nodiscard]] std::uint64_t header_size() const { return 2 * word_; }
    [[nodiscard]] std::uint64_t first() const { return first_; }

    /// Nothing if the file ends first, or if the bytes cannot be a directory.
    [[nodiscard]] std::optional<TiffDirectory> directory(std::uint64_t offset) const;
    /// Up to `most` of an integer field's numbers, beginning with the one at `first`.
    [[nodiscard]] std::vector<std::uint64_t> numbers(const TiffEntry* entry, std::uint64_t first,
                                                     std::uint64_t most) const;
    /// The first number of a field, if there is one.
    [[nodiscard]] std::uint64_t number(const TiffDirectory& directory, int tag,
                                       std::uint64_t otherwise = 0) const;
    /// Up to `most` bytes of a text field, without the NULs and blanks that end it.
    [[nodiscard]] std::string text(const TiffEntry* entry, std::uint64_t most) const;
    [[nodiscard]] Field field(const TiffEntry& entry) const;

private:
    InputFile& file_;
    Endian order_ = Endian::little;
    std::size_t word_ = 4; ///< The size of an offset.
    std::uint64_t first_ = 0;
};

/// The fields that say where the strips or tiles of a picture lie. Either may be null.
struct BlockTables {
    explicit BlockTables(const TiffDirectory& directory);

    const TiffEntry* offsets;
    const TiffEntry* sizes;
};

} // namespace clfilter
