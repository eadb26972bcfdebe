#pragma once

#include "codec/tiff/directory.hpp"
#include "image/tiff_tags.hpp"

// ImageJ keeps labels, colour tables and overlays in one tag, and their sizes in another. The first
// is declared as bytes, but has numbers and text in the byte order of the file.

namespace clfilter {

/// Nothing if the two tags disagree, or hold a kind whose byte order is not known.
std::optional<std::vector<ImageJItem>> read_imagej_items(const TiffStructure& structure,
                                                         const TiffDirectory& directory);
/// The two fields for a file of this `order`.
std::vector<Field> imagej_fields(const std::vector<ImageJItem>& items, Endian order);

} // namespace clfilter
