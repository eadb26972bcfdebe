#pragma once

#include <string>
#include <string_view>

// What can be told of an ICC profile without converting any colour.

namespace clfilter {

/// "RGB ", "GRAY", "CMYK" and so on; empty if it is too short to be a profile.
std::string_view profile_space(std::string_view profile);
/// Whether a grey or RGB profile shows shades of grey as sRGB does.
bool has_srgb_greys(std::string_view bytes);
/// A grey profile that shows shades of grey as this RGB profile does; empty unless that has one
/// tone curve for all three colours.
std::string grey_profile_of(std::string_view bytes);

} // namespace clfilter
