#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace clfilter {

/// Pixels to a unit of length.
struct Density {
    double x = 0;
    double y = 0;
    bool per_inch = true; ///< Otherwise there is no unit, and this gives only a pixel's shape.
};

struct PngChunk {
    std::string type;
    std::string data;
};

inline constexpr const char* cmyk_inks = "CMYK inks";

/// What a file holds beside its pixels. An empty string is something that it does not have.
struct Metadata {
    std::string icc;
    std::string exif; ///< From its byte-order mark on.
    std::string xmp;
    std::string iptc; ///< The IIM records: captions, keywords and credits.
    std::optional<Density> density;
    std::vector<PngChunk> png_colour;
    std::vector<PngChunk> png_text;
    int orientation = 1; ///< How the stored rows lie, in EXIF's numbering.

    /// What the file has that no output can, such as `cmyk_inks`.
    std::vector<std::string> not_read;
    bool lossy = false; ///< Whether the pixels came out of a lossy coding.
    /// A colour JPEG's pixels to one chroma sample, across and down.
    std::optional<std::array<int, 2>> subsampling;
};

} // namespace clfilter
