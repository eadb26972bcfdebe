#pragma once

#include "image/metadata.hpp"

namespace clfilter {

/// Removes coordinates and the names of places from the EXIF, XMP, IPTC, PNG text and GeoTIFF tags.
/// XMP that cannot be parsed goes whole, and is added to the `losses`.
void remove_location(Metadata& metadata);

} // namespace clfilter
