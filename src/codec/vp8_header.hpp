#pragma once

#include <optional>
#include <string_view>

namespace clfilter {

/// The finest quantizer of a lossy WebP's picture, from 0 to 127, by the first 256 bytes of its
/// chunk (RFC 6386, 19.2). Nothing if those are no key frame's.
std::optional<int> finest_vp8_quantizer(std::string_view frame);

} // namespace clfilter
