#pragma once

#include "base/bytes.hpp"
#include "base/loss.hpp"
#include "base/text.hpp"
#include "codec/input_file.hpp"

#include <algorithm>
#include <vector>

// The boxes of ISO/IEC 14496-12, of which a HEIC or AVIF file is made.

namespace clfilter::heif {

/// Samsung's phones add these to each photo. They give the time, and the country of the network.
inline const Loss camera_records_loss{Loss::Kind::metadata,
                                      "the camera's records that follow the image"};

[[noreturn]] void fail_damaged(const InputFile& file, std::string_view cause);
/// For a file that may well be valid. `what` is the subject of "is not supported".
[[noreturn]] void fail_unsupported(const InputFile& file, std::string_view what);

struct Box {
    std::string_view type;
    std::string_view body;
};

/// Reads the fields of a box in order. To read past its end is an Error.
class BoxReader {
public:
    BoxReader(const InputFile& file, Box box) : file_(file), type_(box.type), rest_(box.body) {}

    [[nodiscard]] std::size_t left() const { return rest_.size(); }
    std::string_view bytes(std::uint64_t size);
    std::uint64_t wide_number(std::size_t size) {
        return number_at(bytes(size), 0, size, Endian::big);
    }
    /// Of up to 4 bytes.
    std::uint32_t number(std::size_t size) { return big_endian(bytes(size), 0, size); }
    /// Of 2 or 4 bytes.
    std::int32_t signed_number(std::size_t size) {
        return size == 2 ? static_cast<std::int16_t>(number(2))
                         : static_cast<std::int32_t>(number(4));
    }
    /// Up to a NUL or the end.
    std::string_view text();
    /// The next box inside this one, or nothing at the end.
    std::optional<Box> child();

private:
    const InputFile& file_;
    std::string_view type_;
    std::string_view rest_;
};

/// Some bytes of a file.
struct Stretch {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;

    [[nodiscard]] std::uint64_t end() const { return offset + size; }
    friend auto operator<=>(const Stretch&, const Stretch&) = default;
};

/// The bodies of a file's outermost boxes.
struct Outline {
    Stretch brands;
    std::optional<Stretch> meta;
    std::vector<Stretch> data;
    bool has_sequence = false;
    std::uint64_t end = 0;    ///< Of the last box.
    std::vector<Loss> losses; ///< The other boxes, less padding.
};

/// There may be 4096 boxes. An Error if one that the picture needs is cut off.
Outline outline_of(InputFile& file);

} // namespace clfilter::heif
