#pragma once

#include "codec/codec.hpp"

// The segments that stand before a JPEG's pixels, apart from any decoder.

namespace clfilter {

struct JpegHeader {
    Extent extent; ///< CMYK counts as RGB.
    Metadata metadata;
};

JpegHeader read_jpeg_header(InputFile& file);

/// Removes what would overflow its segments, and names each: "an EXIF block".
std::vector<std::string> drop_what_jpeg_cannot_hold(Metadata& metadata);
/// The start-of-image marker, a JFIF segment, and the segments for `metadata`.
std::string jpeg_preamble(const Metadata& metadata);

} // namespace clfilter
