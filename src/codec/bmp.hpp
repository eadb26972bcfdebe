#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// BMP. stb reads most kinds. It is written here, since stb can store neither grey nor a density.
FileFormat bmp_format();

} // namespace clfilter
