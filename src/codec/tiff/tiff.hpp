#pragma once

#include "codec/codec.hpp"

namespace clfilter {

inline bool is_tiff(std::string_view head) {
    using namespace std::string_view_literals;
    const std::string_view start = head.substr(0, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

std::unique_ptr<RowReader> open_tiff_reader(InputFile& file, const ReadOptions& options);
/// Not one whose directories leave its pixels' place open: an old JPEG, or a stack in one
/// directory.
bool can_copy_tiff(InputFile& file, const ReadOptions& options);
std::vector<Loss> copy_tiff(InputFile& file, const Metadata& read, AtomicFile& to,
                            const WriteOptions& options);

/// What a build without libtiff knows of the format.
inline FileFormat tiff_without_codec() {
    return {.name = "TIFF", .extensions = {"tif", "tiff", "btf"}, .recognizes = is_tiff};
}

/// TIFF and BigTIFF, through libtiff.
FileFormat tiff_format();

} // namespace clfilter
