#pragma once

#include "codec/tiff/handle.hpp"

// A TIFF page has EXIF's fields among its own, where other formats have a block of them.

namespace clfilter {

/// The metadata of the page whose directory is at `offset`, or for 0 the first. An Error if it
/// belongs to a camera RAW file, many of which look like a TIFF of their own thumbnail.
Metadata read_tiff_metadata(InputFile& file, std::uint64_t offset);

/// Gives the page that `tiff` is about to write its metadata. Part of it goes straight to `file`.
void write_tiff_metadata(TiffHandle& tiff, AtomicFile& file, const Metadata& metadata);

} // namespace clfilter
