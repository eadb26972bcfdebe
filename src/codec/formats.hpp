#pragma once

#include "base/reporter.hpp"
#include "codec/codec.hpp"
#include "image/image.hpp"

namespace clfilter {

/// Opens `file` by its content, whatever its name.
std::unique_ptr<RowReader> open_reader(InputFile& file);

/// The format that an output's extension asks for. A usage Error if there is none.
const FileFormat& output_format(const std::string& path);

/// A writer that takes rows of any `extent`, and warns if `format` cannot hold all that is in them.
std::unique_ptr<RowWriter> open_writer(AtomicFile& file, const FileFormat& format,
                                       const Extent& extent, const WriteOptions& options,
                                       Reporter& reporter);

Image load_image(const std::string& path);
void save_image(const std::string& path, const Image& image);

} // namespace clfilter
