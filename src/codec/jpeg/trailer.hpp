#pragma once

#include "codec/jpeg/segments.hpp"

namespace clfilter {

/// Sorts what follows the image, from `offset` on, into carried, harmless and lost. A picture that
/// neither the `picture_index` nor the XMP announces is an Error.
void account_for_trailer(InputFile& file, std::uint64_t offset, std::string_view picture_index,
                         JpegHeader& header);

} // namespace clfilter
