#pragma once

#include "codec/heif/item.hpp"

namespace clfilter::heif {

/// Whether it is one of those that describe a picture's coding, geometry, colour, camera or time,
/// and so hold no text and no place.
bool is_known_property(const Property& property);

/// The body of a known one, less any bytes past those that are defined.
std::string_view defined_part(const Property& property);

} // namespace clfilter::heif
