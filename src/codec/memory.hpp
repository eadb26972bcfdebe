#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// Pages that stay in the program, as a format. Its writer hands each to `WriteOptions::sink`, with
/// its samples and its metadata as they are.
const FileFormat& memory_format();

} // namespace clfilter
