#pragma once

#include "codec/codec.hpp"
#include "image/colour/tagging.hpp"

namespace clfilter {

/// Fits the ICC profile and the colour chunks to pixels of this `format`, in this `file`. What is
/// dropped and would have changed how they look is added to the `losses`.
void fit_colour(Metadata& metadata, PixelFormat format, bool two_levels, const FileFormat& file);

/// For pixels that have been converted: `tagging` takes the place of all that told of the old ones.
void retag(Metadata& metadata, const ColourTagging& tagging);

} // namespace clfilter
