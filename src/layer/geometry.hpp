#pragma once

#include "layer/kernels.hpp"
#include "opencl/nd_range.hpp"

// What a launch's range, numbers and sizes tell of the mistakes that beginners make with them.

namespace clfilter::layer {

/// Why the driver has refused a launch with `status`.
std::string why_no_launch(const KernelState& kernel, cl_kernel handle, cl_device_id device,
                          const NdRange& range, cl_int status);

/// Lines that each begin with a line end, on why the kernel may go outside the buffer of `slot`.
/// `reach` is by how many bytes it has, if that is known.
std::string hints_on_overrun(const KernelState& kernel, const NdRange& range, const Slot& slot,
                             std::size_t reach = 0);
/// The same for all its buffers, and for a null pointer.
std::string hints_on_crash(const KernelState& kernel, const NdRange& range);

/// Whether rows that are as far apart as the picture is high could stay inside the buffer of
/// `slot`.
bool could_hide_wrong_pitch(const KernelState& kernel, const NdRange& range, const Slot& slot);
/// What follows the launch's name, if what it has changed there shows such rows.
std::optional<std::string> wrong_pitch_seen(const KernelState& kernel, const NdRange& range,
                                            const Slot& slot, const Bytes& before,
                                            const Bytes& after);
/// The same, going only by the name and the value of an argument.
std::optional<std::string> wrong_pitch_named(const KernelState& kernel, const NdRange& range);

} // namespace clfilter::layer
