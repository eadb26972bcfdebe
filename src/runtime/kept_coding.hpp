#pragma once

#include "codec/image_reader.hpp"

// What keeps a file from becoming worse than its chain and its options ask.

namespace clfilter {

/// For a job with no filter: whether the coded picture is copied, and only the metadata changes.
/// In place that is so unless an option asks for another coding of this very file. Otherwise it
/// needs an upright file that keeps its format, and no option but one that strips.
bool is_copied(ImageReader& reader, const FileFormat& output, const WriteOptions& options);

/// Reports what replacing the reader's file would lose by how it is stored.
void report_unkept_coding(const ImageReader& reader, const WriteOptions& options,
                          Reporter& reporter);

} // namespace clfilter
