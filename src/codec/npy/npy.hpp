#pragma once

#include "codec/codec.hpp"

namespace clfilter {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

inline bool is_npy(std::string_view head) {
    return head.starts_with(npy_signature);
}

std::unique_ptr<RowReader> open_npy_reader(InputFile& file, const ReadOptions& options);
std::unique_ptr<RowWriter> open_npy_writer(AtomicFile& file, const Page& page,
                                           const WriteOptions& options);

/// One array of NumPy's.
inline FileFormat npy_format() {
    return {.name = "NPY",
            .extensions = {"npy"},
            .recognizes = is_npy,
            .reader = open_npy_reader,
            .writer = open_npy_writer,
            .numbers = FileFormat::Numbers::any,
            .is_for_numbers = true,
            .holds_pages = true,
            .holds_bands = true,
            .holds = {.page_axes = true}};
}

} // namespace clfilter
