#pragma once

#include "codec/codec.hpp"

// HEIC and AVIF: one container, with HEVC or AV1 in it. The container, the colours and the geometry
// are handled here. libheif only decodes single coded pictures, and libaom only encodes them.

namespace clfilter {

/// Whether the first box of the file names this brand.
bool has_brand(std::string_view head, std::string_view brand);

/// What a build without libheif knows of the two formats.
FileFormat heic_without_codec();
FileFormat avif_without_codec();

/// The libraries work on whole pictures. Each is loaded only once a file needs it.
FileFormat with_heif_reader(FileFormat format);
FileFormat with_avif_writer(FileFormat format);

/// A `FileFormat::copier` for both formats. It needs no library.
std::vector<Loss> copy_heif(InputFile& input, const Metadata& read, AtomicFile& output,
                            const WriteOptions& options);

} // namespace clfilter
