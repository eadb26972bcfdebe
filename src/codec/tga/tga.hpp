#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// Truevision's TGA. It has no signature, so it must be tried last. stb writes it, but does not
/// read it: stb heeds neither a right-hand origin, a palette's offset nor what alpha means.
FileFormat tga_format();
std::unique_ptr<RowWriter> open_tga_writer(AtomicFile& file, const Page& page,
                                           const WriteOptions& options);

} // namespace clfilter
