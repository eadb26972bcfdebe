#pragma once

#include "source/cuda/items.hpp"

namespace clfilter::cuda {

/// Translates what needs no knowledge of the statement that it is in: qualifiers, types, casts, the
/// built-in indices and functions, and names that OpenCL C reserves. It refuses what has no
/// translation, and gives the definitions that the rest needs.
std::string translate_words(const Program& program, const DeviceCode& device);

} // namespace clfilter::cuda
