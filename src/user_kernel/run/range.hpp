#pragma once

#include "user_kernel/infer/binding_options.hpp"
#include "user_kernel/run/built_kernel.hpp"

namespace clfilter {

struct RangePlan {
    Ids ids;
    /// What the kernel is told: the images' sizes, unless `@multiple` or `@round=image` adds to
    /// them.
    ImageSize in;
    ImageSize out;
};

/// Of the result for an image of `size`. A file Error if it would be empty.
ImageSize result_size(const BuiltKernel& kernel, const BindingOptions& options, ImageSize size);

/// The ids for an image of `size` whose input is stored as `in`.
RangePlan plan_range(const BuiltKernel& kernel, const BindingOptions& options, const Storage& in,
                     ImageSize size);

} // namespace clfilter
