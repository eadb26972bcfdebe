#pragma once

#include "codec/tiff/contents.hpp"

// A TIFF page has EXIF's fields among its own, where other formats have a block of them.

namespace clfilter {

/// What the pages that are read alone have last inherited, so that each page is searched only once.
struct StackDescription {
    int page = 0; ///< The one that they are from.
    int pages_searched = 0;
    std::vector<std::string> descriptions;
    std::vector<ImageJItem> imagej;
};

/// Accounts for every field of a page, counted from 0: it is carried, known to be harmless, or
/// lost.
Metadata read_tiff_metadata(const TiffStructure& structure, const TiffContents& contents, int page,
                            const ReadOptions& options, StackDescription& stack);

} // namespace clfilter
