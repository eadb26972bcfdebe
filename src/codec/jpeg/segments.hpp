#pragma once

#include "codec/codec.hpp"

// The segments that stand around a JPEG's pixels, apart from any decoder.

namespace clfilter {

struct JpegHeader {
    Extent extent; ///< CMYK counts as RGB.
    Metadata metadata;
    std::uint64_t end = 0;  ///< Where its end-of-image marker is, or 0 if it has none.
    bool suits_jfif = true; ///< Whether a JFIF segment would leave its colours as they are.
};

/// Walks the whole file, and accounts for each segment and for what follows the image.
JpegHeader read_jpeg_header(InputFile& file, const Limits& limits = {});
/// Sorts what follows the image, from `offset` on, into carried, harmless and lost. A picture that
/// neither the `picture_index` nor the XMP announces is an Error.
void account_for_trailer(InputFile& file, std::uint64_t offset, std::string_view picture_index,
                         JpegHeader& header);

/// The longest XMP packet, without its extension.
inline constexpr std::size_t jpeg_xmp_room = 65504;

/// Removes what would overflow its segments, and adds it to the `losses`.
void drop_what_jpeg_cannot_hold(Metadata& metadata);
/// The start-of-image marker, a JFIF segment, and the segments for `metadata`.
std::string jpeg_preamble(const Metadata& metadata, bool has_jfif = true);
/// What is to follow the end-of-image marker.
std::string jpeg_trailer(const Metadata& metadata);
/// Whether a JFIF segment, which has only whole numbers, can give this density.
bool jfif_holds(const Density& density);

} // namespace clfilter
