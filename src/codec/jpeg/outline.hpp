#pragma once

#include "codec/input_file.hpp"
#include "codec/jpeg/picture_index.hpp"

#include <vector>

// Where a JPEG ends, and which of the pictures behind it belong to it.

namespace clfilter {

inline constexpr std::string_view jpeg_signature = "\xFF\xD8\xFF";

/// Whether XMP tells of a gain map, a depth map or the like behind the image.
bool names_further_pictures(std::string_view xmp);

/// What the segments before a JPEG's first scan say of its place in a file.
struct JpegOutline {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::string exif;
    std::string xmp; ///< With the parts of its extension that list pictures.
    std::vector<PictureIndex::Entry> listed;
    bool has_index = false;   ///< The further pictures may have one too, which lists nothing.
    bool is_gain_map = false; ///< Or it has one.
    bool is_from_program =
        false; ///< It has a JFIF segment or a comment, unlike a camera's preview.

    [[nodiscard]] std::size_t pixels() const { return std::size_t{width} * height; }
    /// Whether it comes from a camera or announces something, so that more may belong to it.
    [[nodiscard]] bool is_photo() const;
};

/// `start` is the offset of a start-of-image marker.
JpegOutline outline_at(InputFile& file, std::uint64_t start);
/// Past its end-of-image marker. One that was cut short ends where the next begins, or the file
/// ends.
std::uint64_t end_of_jpeg(InputFile& file, std::uint64_t start);

/// Tells a photo's further pictures from the next frame of a stream. An announcement is not enough
/// for that, since many programs cut off the pictures and keep the index.
class FurtherPictures {
public:
    explicit FurtherPictures(const JpegOutline& photo) : photo_(photo) {}

    /// Whether `picture`, at `start`, is the photo's. Ask for each in the order of the file.
    bool take(InputFile& file, std::uint64_t start, const JpegOutline& picture);

private:
    [[nodiscard]] bool has_stated_size(InputFile& file, std::uint64_t start) const;
    [[nodiscard]] bool is_unlisted_part(InputFile& file, std::uint64_t start,
                                        const JpegOutline& picture) const;

    const JpegOutline& photo_;
    std::size_t taken_ = 0;
};

} // namespace clfilter
