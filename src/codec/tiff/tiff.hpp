#pragma once

#include "codec/codec.hpp"

namespace clfilter {

inline bool is_tiff(std::string_view head) {
    using namespace std::string_view_literals;
    const std::string_view start = head.substr(0, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

std::unique_ptr<RowReader> open_tiff_reader(InputFile& file, const ReadOptions& options);
std::unique_ptr<RowWriter> open_tiff_writer(AtomicFile& file, const Page& page,
                                            const WriteOptions& options);
std::size_t tiff_writer_memory(const Extent& extent, const WriteOptions& options);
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
inline FileFormat tiff_format() {
    FileFormat format = tiff_without_codec();
    format.reader = open_tiff_reader;
    format.writer = open_tiff_writer;
    format.bilevel = FileFormat::Bilevel::on_request;
    format.numbers = FileFormat::Numbers::any;
    format.holds_pages = format.holds_bands = format.holds_profile = true;
    format.holds = {
        .own = HeldMetadata::Own::tiff_tags, .exif_and_xmp = true, .iptc = true, .density = true};
    format.writer_memory = tiff_writer_memory;
    format.copier = copy_tiff;
    format.can_copy = can_copy_tiff;
    return format;
}

} // namespace clfilter
