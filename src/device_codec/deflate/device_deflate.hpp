#pragma once

#include "device_codec/device_codec.hpp"

namespace clfilter {

/// It encodes PNG and TIFF. Its bytes are not the host's, but they are the same on every device.
const DeviceEncoder& device_deflate_encoder();

} // namespace clfilter
