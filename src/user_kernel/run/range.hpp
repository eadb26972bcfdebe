#pragma once

#include "user_kernel/infer/binding_options.hpp"
#include "user_kernel/run/built_kernel.hpp"

namespace clfilter {

/// What a host would round `range` up to: its work-group, or else 16x16, or 64 in one dimension.
std::array<std::size_t, 3> usual_group(const NdRange& range);

/// Of the result for an image of `size`. A file Error if it would be empty.
ImageSize result_size(const BuiltKernel& kernel, const BindingOptions& options, ImageSize size);

/// The ids and sizes, but no arguments, for an image of `size` whose input is stored as `in`.
PixelLaunch plan_range(const BuiltKernel& kernel, const BindingOptions& options, const Storage& in,
                       ImageSize image);

} // namespace clfilter
