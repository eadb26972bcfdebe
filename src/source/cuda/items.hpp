#pragma once

#include "source/cuda/code.hpp"

#include <set>

namespace clfilter::cuda {

/// A declaration or a definition outside any function.
struct Item {
    enum class Kind { kernel, function, type, variable };

    Kind kind = Kind::variable;
    Code code;
    std::vector<std::string> names; ///< Those that it declares.
};

/// One kernel, and all that it needs.
struct DeviceCode {
    std::vector<Item> items;
    std::vector<Code> macros;
    std::set<std::string> copied; ///< The names that the host gives to `cudaMemcpyToSymbol`.
};

/// Leaves out all else: the host's code, and other kernels. `kernel` may be empty if there is only
/// one. A kernel Error if there is no such kernel.
DeviceCode find_device_code(const Program& program, const std::string& path,
                            const std::string& kernel);

} // namespace clfilter::cuda
