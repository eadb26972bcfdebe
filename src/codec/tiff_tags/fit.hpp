#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// Makes the TIFF tags and the axes of `page` true of it in `format`, and reports what must be
/// dropped.
void fit_tiff_tags(Page& page, const FileFormat& format, const WriteOptions& options,
                   Reporter& reporter);

/// Keeps only the tags that say how the samples look, and which are missing.
void strip_tiff_tags(TiffTags& tags);

} // namespace clfilter
