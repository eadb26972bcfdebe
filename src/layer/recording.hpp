#pragma once

#include "layer/kernels.hpp"
#include "layer/messages.hpp"

namespace clfilter::layer {

/// Whether the kernel may write an argument's memory, under that name or another.
bool is_written(const KernelState& kernel, const Slot& slot);

/// The launch without the content of its memory, for which it has room. Nothing unless `clfilter
/// trace` wants it.
std::optional<RecordBefore> begin_record(const KernelState& kernel, const NdRange& range,
                                         const std::string& device);

} // namespace clfilter::layer
