#pragma once

#include "user_kernel/infer/binding_options.hpp"
#include "user_kernel/infer/names.hpp"
#include "user_kernel/run/built_kernel.hpp"

namespace clfilter {

/// The arguments that hold the picture.
struct PixelArguments {
    std::optional<int> input;  ///< Nothing for a kernel that only writes an image.
    std::optional<int> output; ///< Nothing for one that makes no picture.
    /// Red, green and blue, if each has an argument. `input` or `output` is then the first.
    std::vector<int> input_planes;
    std::vector<int> output_planes;

    [[nodiscard]] bool holds(int index) const;
};

/// Goes by `@input` and `@output`, then access qualifier, name, `const`, which is assigned to, and
/// order.
PixelArguments find_pixel_arguments(const BuiltKernel& kernel);

/// The role of a number, which may be passed by pointer.
Role role_of(const KernelParameter& parameter);
/// Whether a parameter's word is the path of an extra image.
bool names_image(const KernelParameter& parameter, const Word& word);
/// Whether a link makes or takes a buffer that is no picture.
bool is_array(const BuiltKernel& kernel, const KernelParameter& parameter, const Link& link);
/// Whether each element could be one pixel of four bytes.
bool could_be_packed(const KernelParameter& parameter);
/// The layout that a parameter's type dictates, if it does.
std::optional<Layout> natural_layout(const KernelParameter& parameter);

/// The layouts that a further picture may have, the likeliest first. A new one goes with the
/// output, and any other with the input.
std::vector<Layout> further_layouts(const BuiltKernel& kernel, const PixelArguments& pixels,
                                    const KernelParameter& parameter, bool is_new,
                                    const BindingOptions& options);

Storage storage_of(const BuiltKernel& kernel, int index, Layout layout,
                   const BindingOptions& options);

} // namespace clfilter
