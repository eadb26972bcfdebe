#pragma once

#include <optional>
#include <string>

// CUDA's functions, in OpenCL C.

namespace clfilter::cuda {

struct Builtin {
    std::string name; ///< What a call is renamed to.
    std::string definition;
};

/// Nothing for a name that is not CUDA's, or that means the same in OpenCL C. An atomic function
/// takes local memory only in a program that `has_shared` memory.
std::optional<Builtin> builtin_named(const std::string& name, bool has_shared);

/// What the definitions need ahead of them.
std::string_view library_start();

} // namespace clfilter::cuda
