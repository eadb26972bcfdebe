#pragma once

#include "layer/driver.hpp"

namespace clfilter::layer {

/// Whether each kind of transfer does to a sub-buffer what it does to a whole buffer. Each device
/// is tried once. Mesa 22 fails, in the transfers of images, with no error.
bool passes_sub_buffer_trial(cl_context context, cl_device_id device);

} // namespace clfilter::layer
