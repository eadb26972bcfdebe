#pragma once

#include "codec/location/places.hpp"
#include "image/metadata.hpp"

// For each kind of metadata, the list of what is known to hold no place. All else is removed.

namespace clfilter {

/// From the maker's note, and from XMP and IPTC inside the block.
void note_exif_places(std::string_view block, Places& places);
/// The block is built anew, so no byte stays that belongs to no field.
void sieve_exif(std::string& block, const Places& places);

/// What the XMP property or field of this `name`, in the namespace of this `address`, holds.
Holds xmp_name_holds(std::string_view address, std::string_view name);
void note_xmp_places(std::string_view xmp, Places& places);
/// For the packet and its extension. One that cannot be parsed goes whole, as a loss.
void sieve_xmp(Metadata& metadata, const Places& places);

void note_iptc_places(std::string_view iptc, Places& places);
void sieve_iptc(std::string& iptc, const Places& places);

void sieve_tiff_tags(Metadata& metadata, const Places& places);

} // namespace clfilter
