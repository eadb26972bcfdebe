#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// Writes the tables, the frame's header and the scans of the JPEG in `file`, and its end marker.
using ScanCopier = void (*)(InputFile& file, AtomicFile& to, const WriteOptions& options);

/// The ScanCopier that changes no byte.
void copy_jpeg_scans(InputFile& file, AtomicFile& to, const WriteOptions& options);

/// As `FileFormat::copier`. A gain map and other pictures that the file's index lists go along,
/// each with its own metadata stripped, unless all metadata is.
std::vector<Loss> copy_jpeg(InputFile& file, AtomicFile& to, const WriteOptions& options,
                            ScanCopier scans = copy_jpeg_scans);

} // namespace clfilter
