#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// The PNG `format`, with coders that stream through libpng.
FileFormat streaming_png(FileFormat format);

} // namespace clfilter
