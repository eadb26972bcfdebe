#pragma once

#include "codec/codec.hpp"

namespace clfilter {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

inline bool is_npy(std::string_view head) {
    return head.starts_with(npy_signature);
}

std::unique_ptr<RowReader> open_npy_reader(InputFile& file, const ReadOptions& options);

/// Whether an array whose axes are not named is taken for one picture, with its rows first.
bool is_one_page(const ArrayForm& form);

/// One array of NumPy's.
FileFormat npy_format();
/// The same in memory, at `WriteOptions::room`.
const FileFormat& array_format();

} // namespace clfilter
