#pragma once

#include "codec/heif/stream.hpp"

namespace clfilter::heif {

/// Of a sequence parameter set of the base layer, without its two bytes of header and its escapes.
/// Nothing if it is damaged. `Sampling::bits` is 0 if luma and chroma differ in depth.
std::optional<Coding> coding_of_sps(std::string_view payload);

} // namespace clfilter::heif
