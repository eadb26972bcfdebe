#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// Makes the metadata of `page` true of its pixels, and removes what `format` cannot hold or the
/// `options` strip. All that this loses is reported. `two_levels` is for black-and-white pixels.
void fit_metadata(Page& page, bool two_levels, const FileFormat& format,
                  const WriteOptions& options, Reporter& reporter);

/// Removes what the options ask to be stripped. What has to go unasked is added to the `losses`.
void strip_metadata(Metadata& metadata, const WriteOptions& options);

} // namespace clfilter
