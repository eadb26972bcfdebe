#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// How the options want the current page of `reader` as Codes; nothing if they want what it shows.
/// An Error of `file` if they want labels, and those cannot be read.
std::optional<Codes> taken_codes(const InputFile& file, const FileFormat& format,
                                 const RowReader& reader, const ReadOptions& options);

/// For a page that is not read as Codes: its `Metadata::view`, if the options' outputs need no
/// other colours than that.
std::optional<Codes> taken_view(const FileFormat& format, const RowReader& reader,
                                const CodeWish& wish);

/// Undoes a decoder's stretching and inverting of numbers that have no palette.
void restore_codes(Rows rows, PixelFormat format, const Codes& codes);

/// Whether `format` stores a picture of such codes as it is.
bool holds_codes(const FileFormat& format, const Codes& codes, PixelFormat picture);

} // namespace clfilter
