#pragma once

#include "codec/npy/array.hpp"
#include "user_kernel/run/built_kernel.hpp"

namespace clfilter {

/// The argument for a value, a buffer or local memory whose word holds numbers or `zeros(COUNT)`.
/// For local memory the number counts elements.
UserArgument numeric_argument(const BuiltKernel& kernel, const KernelParameter& parameter,
                              const Word& word, const std::optional<ImageSize>& size);

/// The bytes that the word's number of elements take.
std::size_t counted_bytes(const BuiltKernel& kernel, const KernelParameter& parameter,
                          const Word& count, const std::optional<ImageSize>& size);

/// The numbers in the file that `word` names, as whole elements. An `.npy` must have their type;
/// any other file is taken byte for byte.
NumberArray load_elements(const BuiltKernel& kernel, const Word& word, const ElementType& element);
/// The same for an array, which messages call `origin`.
NumberArray as_elements(const BuiltKernel& kernel, const std::string& name, NumberArray array,
                        const std::string& origin, const ElementType& element);

/// The way back, with no shape yet.
NumberArray plain_array(const ElementType& element, const Bytes& bytes);

} // namespace clfilter
