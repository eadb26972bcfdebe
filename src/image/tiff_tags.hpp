#pragma once

#include "image/placement.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clfilter {

struct TiffValue {
    int type = 0; ///< In TIFF's numbering.
    std::uint64_t count = 0;
    std::string bytes; ///< Little-endian.
};

/// One of the things that ImageJ keeps beside a stack, such as a plane's label or a selection.
struct ImageJItem {
    std::string kind;  ///< Four letters.
    std::string bytes; ///< As a little-endian file has them.
};

/// What only a TIFF can hold.
struct TiffTags {
    std::map<int, TiffValue> values; ///< By tag.
    /// Those that programs parse, as ImageJ's and OME's. One that is for people is in the EXIF.
    std::vector<std::string> descriptions;
    std::vector<ImageJItem> imagej;
    /// tifffile's description of the array that the page is in, which may be an earlier page's. It
    /// is not written.
    std::string array;

    /// Pixels to the file's own unit. If it has none, this counts and `Metadata::density` does not.
    std::optional<Point> resolution;
    bool unitless = false;
    bool is_imagej = false;  ///< Whether the file's first page has its description.
    bool calibrated = false; ///< Whether a description names the unit of `resolution`.

    int page = 0; ///< From 0.
    int pages = 1;
    bool extracted = false; ///< Whether the file has other pages, which are not being read.

    int samples = 0;        ///< For each pixel, in the file.
    bool planar = false;    ///< Whether each sample has a plane of its own there.
    bool verbatim = false;  ///< Whether the pixels have just the file's numbers.
    bool stretched = false; ///< Whether they have those, stretched from `Metadata::bits`.
    /// Unless it is empty, the pixels have just the numbers of these samples, counted from 0.
    std::vector<int> taken_samples;
    bool black_is_zero = false; ///< Of a page of 1 bit.
    bool bands = false;         ///< Whether the three channels are measurements and not colours.
};

} // namespace clfilter
