#pragma once

#include "codec/png/chunks.hpp"

namespace clfilter {

/// A reader for the frames of an animated PNG, each as it is shown, in RGBA.
std::unique_ptr<RowReader> open_png_animation(InputFile& file, PngHeader header, Metadata metadata);

} // namespace clfilter
