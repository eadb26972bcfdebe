#pragma once

#include "codec/png/chunks.hpp"

namespace clfilter {

/// The PNG `format`, with coders that stream.
FileFormat streaming_png(FileFormat format);

std::unique_ptr<RowReader> open_png(InputFile& file, const ReadOptions& options);
/// For a `plain` file. It is two to three times as fast as libpng, most of it by ISA-L's inflate.
std::unique_ptr<RowReader> open_plain_png(InputFile& file, const PngHeader& header,
                                          Metadata metadata);

/// A `FileFormat::copier`.
std::vector<Loss> copy_png(InputFile& file, const Metadata& read, AtomicFile& to,
                           const WriteOptions& options);

/// The loss of what a file's image data holds past its last row.
inline Loss surplus_image_data() {
    return {Loss::Kind::coding, "the image data past its last row"};
}

/// The chunks that hold the metadata of `page`.
std::string png_metadata_chunks(const Page& page);

} // namespace clfilter
