#pragma once

#include "codec/codec.hpp"
#include "codec/xmp/xmp.hpp"

// What the `FileFormat::copier`s share.

namespace clfilter {

/// What may stand beside a copy of the coded picture that was `read` with this metadata. Its
/// `losses` are all that the copy lacks. The orientation stays, in the EXIF.
Metadata metadata_for_copy(Metadata read, const WriteOptions& options,
                           const XmpChange& change = {});

/// Appends the `size` bytes at `offset` of `from`.
void copy_bytes(InputFile& from, std::uint64_t offset, std::uint64_t size, AtomicFile& to);

} // namespace clfilter
