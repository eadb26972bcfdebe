#pragma once

#include "codec/png/chunks.hpp"

namespace clfilter {

/// The PNG `format`, with coders that stream.
FileFormat streaming_png(FileFormat format);

/// For a `plain` file. It is two to three times as fast as libpng, most of it by ISA-L's inflate.
std::unique_ptr<RowReader> open_plain_png(InputFile& file, const PngHeader& header,
                                          Metadata metadata);
/// For any still image, through libpng.
std::unique_ptr<RowReader> open_any_png(InputFile& file, const PngHeader& header,
                                        Metadata metadata);
std::unique_ptr<RowWriter> open_png_writer(AtomicFile& file, const Page& page,
                                           const WriteOptions& options);

/// Chunks whose checksums are wrong are left out, or are an Error if the pixels depend on them.
Metadata read_png_metadata(InputFile& file, const PngHeader& header);
/// The chunks that hold `metadata`.
std::string png_metadata_chunks(const Metadata& metadata);
/// A whole chunk, with its length and checksum.
std::string png_chunk(std::string_view type, std::string_view data);

} // namespace clfilter
