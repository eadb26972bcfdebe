#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// GIF, which is only read. stb decodes each frame alone, since it disposes of frames wrongly.
FileFormat gif_format();

} // namespace clfilter
