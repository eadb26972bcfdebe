#pragma once

#include "source/cuda/declarations.hpp"

namespace clfilter::cuda {

/// Refuses what would compile after the translation, and could then mean something else than in
/// C++.
void refuse_differences(const Program& program, const DeviceCode& device,
                        const std::vector<Function>& functions);

} // namespace clfilter::cuda
