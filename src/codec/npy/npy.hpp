#pragma once

#include "codec/codec.hpp"

namespace clfilter {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

inline bool is_npy(std::string_view head) {
    return head.starts_with(npy_signature);
}

std::unique_ptr<RowReader> open_npy_reader(InputFile& file, const ReadOptions& options);

/// One array of NumPy's.
FileFormat npy_format();

} // namespace clfilter
