#pragma once

#include <string>
#include <string_view>

namespace clfilter::heif {

struct MapXmp {
    std::string packet; ///< Empty if there is nothing to keep.
    bool lacks_something = false;
};

/// A new packet with only those properties of `xmp` that say how to apply a gain map, a depth map
/// or a matte. Their values must be numbers or single words, or lists of those.
MapXmp map_xmp_of(std::string_view xmp);

} // namespace clfilter::heif
