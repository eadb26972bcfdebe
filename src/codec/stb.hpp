#pragma once

#include "codec/codec.hpp"

namespace clfilter {

// The formats as stb_image and stb_image_write serve them: whole images at once, and 8 bits out.

FileFormat stb_png();
FileFormat stb_jpeg();
FileFormat stb_bmp();
FileFormat stb_gif();
FileFormat stb_pnm();
/// TGA has no signature, so it must be tried last.
FileFormat stb_tga();

} // namespace clfilter
