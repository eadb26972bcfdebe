#pragma once

#include "base/scalar.hpp"

#include <string>

namespace clfilter {

/// A whole array of NumPy's, in the machine's byte order and in C's order of axes.
struct NumberArray {
    Scalar type = Scalar::u8;
    std::vector<std::uint64_t> shape;
    Bytes bytes;
};

/// A file Error if it is no array of numbers, or has more than `most_bytes` of them.
NumberArray load_array(const std::string& path, std::size_t most_bytes);
void save_array(const std::string& path, const NumberArray& array);

} // namespace clfilter
