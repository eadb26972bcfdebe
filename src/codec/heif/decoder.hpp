#pragma once

#include "codec/heif/layout.hpp"
#include "codec/heif/planes.hpp"

namespace clfilter::heif {

/// Loads libheif. An Error about `file` if that cannot be done.
void require_libheif(const InputFile& file);

/// The planes of all the layout's tiles, as one picture.
Planes decode_tiles(const Container& container, const Layout& layout, int threads);

/// The most that this takes for any part of the layout, beside its result.
std::size_t decoding_memory(const Layout& layout, int threads);

} // namespace clfilter::heif
