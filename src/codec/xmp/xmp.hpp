#pragma once

#include "codec/reframing.hpp"

namespace clfilter {

/// In EXIF's numbering; 1 if the packet has none.
int xmp_orientation(std::string_view xmp);
/// The 32 characters by which a JPEG's packet names its extension; empty if it has none.
std::string extended_xmp_name(std::string_view xmp);

/// Stores `packet`. A further one joins the first if it can, and is otherwise lost.
void take_xmp(Metadata& metadata, std::string_view packet);

/// Makes the XMP true of filtered pixels, in a file that has no other picture and no video, and
/// adds to the `losses`. A packet that needs no change keeps its bytes.
///
/// The extension stays apart only if `keeps_extension` and it is unchanged, since its name is a
/// digest of it. Otherwise it joins the packet, unless that would then be longer than `room`.
void fit_xmp(Metadata& metadata, const Reframing& reframing, bool keeps_extension,
             std::size_t room);

/// Removes the name of the profile that the pixels once had.
void forget_xmp_colour_space(std::string& xmp);

/// The most bytes that reading or fitting the XMP takes.
std::size_t xmp_memory(const Metadata& metadata);

} // namespace clfilter
