#pragma once

#include "source/cuda/declarations.hpp"

namespace clfilter::cuda {

/// A variable, as far as its address goes.
struct Variable {
    std::string space; ///< Of what a pointer points at, and of any other itself.
    int rank = 0;
};

using Variables = std::map<std::string, Variable>;

/// Gives each pointer the address space that OpenCL C 1.2 demands, by following it from the
/// arguments of the kernel, which are global. A function that is called with pointers into several
/// spaces gets a copy for each, on its last line. This comes last, since a copy is made of what is
/// put.
void assign_address_spaces(const Program& program, const std::vector<Function>& functions,
                           const Variables& outside);

} // namespace clfilter::cuda
