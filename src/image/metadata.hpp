#pragma once

#include "base/loss.hpp"
#include "base/scalar.hpp"
#include "image/codes.hpp"
#include "image/missing.hpp"
#include "image/placement.hpp"
#include "image/stack.hpp"
#include "image/tiff_tags.hpp"
#include "image/world_file.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clfilter {

/// Pixels to a unit of length.
struct Density {
    double x = 0;
    double y = 0;
    bool per_inch = true; ///< Otherwise there is no unit, and this gives only a pixel's shape.
    bool metric = false;  ///< The file counted in centimetres. `x` and `y` are still per inch.
};

struct PngChunk {
    std::string type;
    std::string data;

    friend bool operator==(const PngChunk&, const PngChunk&) = default;
};

/// An application segment of a JPEG.
struct JpegSegment {
    int marker = 0;
    std::string data;
};

/// Where a page comes from, among files that become the pages of one.
struct Joining {
    int files = 1;         ///< 0 if that is not known yet.
    bool is_first = true;  ///< Whether it is the first page of all.
    bool are_alike = true; ///< Whether all have the same axes, size and format.
};

/// Of a frame of an animation.
struct Timing {
    /// For how many seconds it is shown, as a fraction.
    std::uint32_t numerator = 0;
    std::uint32_t denominator = 1000;
    std::uint32_t plays = 0; ///< How often the whole is shown, or 0 for ever.

    [[nodiscard]] double ms() const { return 1000.0 * numerator / denominator; }
};

inline const Loss cmyk_inks{Loss::Kind::coding, "the CMYK inks"};

/// The pixels to one chroma sample, across and down.
using ChromaSize = std::array<int, 2>;
/// A JPEG's steps of quantization for one component, row by row.
using JpegSteps = std::array<std::uint16_t, 64>;

/// What a file holds beside its pixels. An empty string is something that it does not have.
struct Metadata {
    std::string icc;
    std::string exif; ///< From its byte-order mark on.
    std::string xmp;
    std::string iptc; ///< The IIM records: captions, keywords and credits.
    std::optional<Density> density;
    std::string extended_xmp; ///< The properties that a JPEG's first packet had no room for.
    std::string photoshop;    ///< Photoshop's resources that outlast new pixels, less the IPTC.
    std::vector<std::string> comments;
    std::vector<JpegSegment> jpeg_segments; ///< Those that only a JPEG can hold.
    std::vector<PngChunk> png_colour;
    std::vector<PngChunk> png_text;
    std::vector<PngChunk> png_other;   ///< The other chunks that may be copied to a new PNG.
    std::vector<PngChunk> webp_chunks; ///< Those that WebP does not define.
    TiffTags tiff;
    std::optional<WorldFile> world;
    int orientation = 1;    ///< How the rows lie, in EXIF's numbering.
    bool must_turn = false; ///< Whether that is a part of the picture's coding, and no mere tag.

    /// The page as its file stores it, which is what all of the above describes.
    Extent stored;
    /// Where the pixels now lie in that page, after being turned upright and filtered.
    Placement placement;

    /// The parts of the file that are neither pixels, carried above, nor known to be harmless. A
    /// reader may add to them until it has given its last row.
    std::vector<Loss> losses;
    /// The type in which the file has the numbers of a picture of floats.
    std::optional<Scalar> number;
    std::shared_ptr<const Codes> codes; ///< Null unless the samples are such.
    /// How the file shows its numbers, if they are measurements and the samples are those.
    std::shared_ptr<const Codes> view;
    std::optional<Missing> missing; ///< The file's tag for it follows this, not the other way.
    bool has_unit = true;           ///< Whether the file's scale, offset and unit still hold.
    /// The samples of each stored pixel that are neither among the picture's colours nor its alpha.
    int bands = 0;
    int bands_before_alpha = 0;
    /// The pages that are taken from its file, and its own number among them. Null if the page
    /// stands alone.
    std::shared_ptr<const Stack> stack;
    int page = 0;
    /// If the file is an array, the role of each of its axes: p for one of the stack, y, x, and s
    /// for the samples of a pixel, or 1 if that axis has a single one.
    std::string array_order;
    std::optional<Joining> joining;
    Timing timing;
    /// What the reader had to assume, for the user to hear.
    std::vector<std::string> assumptions;

    bool bilevel = false;     ///< Stored as 1 bit a pixel, in black and white.
    bool lossy = false;       ///< Whether the pixels came out of a lossy coding.
    bool has_palette = false; ///< Whether the file stores indices that are not the samples.
    int bits = 0;             ///< Of a stored sample, if they are stretched to the picture's type.
    /// For a coding that stores luma and chroma apart.
    std::optional<ChromaSize> subsampling;
    std::vector<JpegSteps> jpeg_steps; ///< For each component.
    bool progressive = false;          ///< Whether it is a JPEG of several scans.
    /// An AVIF's, from 0 (lossless) to 255, or a lossy WebP's finest, from 0 to 127.
    std::optional<int> quantizer;
};

} // namespace clfilter
