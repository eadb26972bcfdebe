#pragma once

#include "source/usage.hpp"
#include "user_kernel/infer/expression.hpp"
#include "user_kernel/infer/parameter_types.hpp"
#include "user_kernel/run/kernel_source.hpp"

#include <algorithm>

namespace clfilter {

/// What the compiler and a scan of the source know of the kernel that a user asks for.
struct BuiltKernel {
    EntryPoint entry;
    std::vector<KernelParameter> parameters;
    Usage usage;
    std::vector<std::size_t> required_group; ///< Empty if it demands none.
    std::size_t largest_group = 0;
    std::size_t own_local_bytes = 0;
    Words words; ///< The file's defaults for it, and over them the user's words.
    ChainContext context;

    [[nodiscard]] bool has_parameter(const std::string& name) const {
        return std::ranges::count(parameters, name, &KernelParameter::name) > 0;
    }
    /// By its name, or by its position from 1. A kernel Error if there is no such parameter.
    [[nodiscard]] int index_of(const std::string& name) const;
    /// `evaluate_list` for a word's value, with a kernel Error that names the word.
    [[nodiscard]] std::vector<Number> evaluate(const Word& word, Scalar type,
                                               const std::optional<ImageSize>& size) const;
};

/// Whether a parameter that `is_opaque` is a kernel Error.
enum class Types { known, any };

/// Compiler warnings go to the engine's reporter; errors, with hints, are a kernel Error.
BuiltKernel build_kernel(Executor& executor, const KernelSource& source,
                         Types types = Types::known);

} // namespace clfilter
