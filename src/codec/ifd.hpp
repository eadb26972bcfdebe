#pragma once

#include "base/bytes.hpp"

#include <functional>
#include <vector>

// Image file directories: the lists of tagged fields of which TIFF files and EXIF blocks are made.

namespace clfilter {

namespace tag {
constexpr int orientation = 274;
constexpr int x_resolution = 282;
constexpr int y_resolution = 283;
constexpr int resolution_unit = 296;
constexpr int exif_directory = 34665;
constexpr int gps_directory = 34853;
constexpr int makers_note = 37500;
constexpr int colour_space = 40961;
constexpr int interoperability_directory = 40965;
} // namespace tag

struct Field {
    enum Type { ascii = 2, uint16 = 3, uint32 = 4, rational = 5, undefined = 7, uint64 = 16 };

    int tag = 0;
    int type = 0;
    std::uint64_t count = 0;
    std::string value;           ///< Little-endian, whatever its source was.
    std::uint64_t position = 0;  ///< Where the value lay in its source.
    std::vector<Field> children; ///< The directory that an EXIF, GPS or similar field points to.

    /// For the integer types.
    [[nodiscard]] std::uint64_t number(std::size_t index = 0) const;
    /// For those and `rational`. A denominator of 0 gives 0.
    [[nodiscard]] double real(std::size_t index = 0) const;
};

/// The bytes of one value of a type; 0 for a type that TIFF does not define.
std::size_t type_size(int type);

struct Directory {
    std::vector<Field> fields;
    std::uint64_t link_position = 0; ///< Where the offset of the next directory lies.
    std::uint64_t next = 0;
    std::uint64_t offset = 0; ///< Where it lies in its source; 0 if there is no such directory.
    Endian order = Endian::little; ///< Of its source.

    [[nodiscard]] const Field* find(int tag) const;
    /// The directory that the field of this tag points to, or an empty one.
    [[nodiscard]] Directory below(int tag) const;
};

/// Reads directories. Whatever is damaged or out of bounds is left out.
class DirectoryReader {
public:
    /// Gives as many of `size` bytes at `offset` as exist.
    using Source = std::function<std::string(std::uint64_t offset, std::uint64_t size)>;

    explicit DirectoryReader(Source source);
    /// `bytes` must outlive this.
    static DirectoryReader over(std::string_view bytes);

    [[nodiscard]] Endian order() const { return order_; }
    /// The offset of the first directory; 0 if the source is not in TIFF's form.
    [[nodiscard]] std::uint64_t first() const { return first_; }
    Directory read(std::uint64_t offset, int depth = 0);

private:
    Source source_;
    Endian order_ = Endian::little;
    std::size_t word_ = 4; ///< The size of an offset: 8 in a BigTIFF.
    std::uint64_t first_ = 0;
    /// Bytes still to be read. Fields may overlap, so a small file could otherwise fill the memory.
    std::uint64_t allowance_;
};

/// Empty if `block` is not in TIFF's form.
Directory first_directory(std::string_view block);

/// The value of a `rational` field that is nearest to a positive `value`.
std::string rational_bytes(double value, Endian order);

/// `fields` as a directory, then its values, to be placed at the even `offset`.
std::string directory_bytes(const std::vector<Field>& fields, std::uint64_t offset, bool big_tiff,
                            Endian order = Endian::little);

} // namespace clfilter
