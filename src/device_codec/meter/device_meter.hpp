#pragma once

#include "device_codec/device_codec.hpp"

namespace clfilter {

/// It stands in for a Meter, so that only sums come back. Its one part is the Statistics of a page,
/// as `to_wire` gives them.
const DeviceEncoder& device_meter();

} // namespace clfilter
