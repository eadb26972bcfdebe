#pragma once

#include "codec/codec.hpp"
#include "engine/executor.hpp"

namespace clfilter {

/// As `save_image`, with the device's encoder. False, with nothing written, if that does not take
/// the picture.
bool save_by_device(Executor& executor, const RunOptions& run, const std::string& path,
                    const Image& picture, const Metadata& metadata, const WriteOptions& options);

} // namespace clfilter
