#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// Gives a page whose samples are Codes the type, the depth and the palette in which `format` keeps
/// those numbers. An Error of `file` if it cannot. `depth` is as `WriteOptions::depth`.
void fit_codes(Page& page, const FileFormat& format, std::optional<int> depth,
               const AtomicFile& file, Reporter& reporter);

} // namespace clfilter
