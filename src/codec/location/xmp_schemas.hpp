#pragma once

#include "codec/location/places.hpp"

namespace clfilter {

/// What the XMP property or field of this `name`, in the namespace of this `address`, holds.
Holds xmp_name_holds(std::string_view address, std::string_view name);

} // namespace clfilter
