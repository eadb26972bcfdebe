#pragma once

#include "source/cuda/declarations.hpp"

namespace clfilter::cuda {

/// CUDA's barrier waits only for the threads that have not returned, and OpenCL's for all. So a
/// kernel's `return` leads on from one barrier to the next, if those are all at its top level.
/// Ahead of any other barrier it is refused, unless the whole block takes it.
void lead_returns_to_barriers(const Program& program, const std::vector<Function>& functions);

} // namespace clfilter::cuda
