#pragma once

#include "codec/codec.hpp"

namespace clfilter {

// The formats as stb_image and stb_image_write serve them: whole images at once, and 8 bits out.

FileFormat stb_png();
FileFormat stb_jpeg();
/// TGA has no signature, so it must be tried last.
FileFormat stb_tga();

/// The extent of a BMP or a TGA, from its header alone.
Extent extent_by_stb(const InputFile& file);
/// A reader that has stb convert the pixels to `extent`'s format. A file shorter than
/// `fewest_bytes` is refused first: stb would make up every missing pixel before we could tell.
std::unique_ptr<RowReader> open_with_stb(InputFile& file, const Extent& extent, Metadata metadata,
                                         std::uint64_t fewest_bytes = 0);
/// Decodes an image that was put together in memory from parts of `file`.
Image decode_with_stb(const InputFile& file, std::string_view bytes, const Extent& extent);
} // namespace clfilter
