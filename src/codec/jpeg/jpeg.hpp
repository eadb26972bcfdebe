#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// The JPEG `format`, with coders that stream through libjpeg-turbo.
FileFormat streaming_jpeg(FileFormat format);

} // namespace clfilter
