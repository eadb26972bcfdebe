#pragma once

#include "codec/npy/array.hpp"
#include "user_kernel/run/built_kernel.hpp"

namespace clfilter {

/// The numbers in the file that `word` names, as whole elements. An `.npy` must have their type;
/// any other file is taken byte for byte.
NumberArray load_elements(const BuiltKernel& kernel, const Word& word, const ElementType& element);

} // namespace clfilter
