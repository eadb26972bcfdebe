#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// Pictures in memory as a format, so that they take the road of files. It is written to
/// `WriteOptions::picture`.
const FileFormat& memory_format();

std::unique_ptr<RowReader> read_memory(const Image& picture);

} // namespace clfilter
