#pragma once

#include "codec/reframing.hpp"

namespace clfilter {

class XmpPacket;

/// In EXIF's numbering; 1 if the packet has none.
int xmp_orientation(std::string_view xmp);
/// The 32 characters by which a JPEG's packet names its extension; empty if it has none.
std::string extended_xmp_name(std::string_view xmp);

/// Stores `packet`. A further one joins the first if it can, and is otherwise lost.
void take_xmp(Metadata& metadata, std::string_view packet);

/// How a new file differs from the one that the XMP describes.
struct XmpChange {
    const Reframing* reframing = nullptr; ///< Null if the coded picture is copied.
    bool keeps_further_pictures = false;  ///< Such as a gain map.
    std::optional<std::size_t> jpeg_room; ///< For the packet, if the new file is a JPEG.
};

/// Makes the XMP true of the new file, and adds to the `losses`. A packet that needs no change
/// keeps its bytes.
///
/// The extension stays apart only in a JPEG and only if it is unchanged, since its name is a digest
/// of it. Otherwise it joins the packet, if there is room.
void fit_xmp(Metadata& metadata, const XmpChange& change);

/// Adds the pictures and recordings that `packet` holds to `losses`.
void add_xmp_payloads(const XmpPacket& packet, std::vector<Loss>& losses);
/// For an extension that has been changed.
void forget_extended_xmp_name(std::string& xmp);
/// Updates the list of a JPEG's pictures, if it has one. False if that names more than a gain map.
bool set_xmp_gain_map_size(std::string& xmp, std::size_t bytes);

/// Removes the name of the profile that the pixels once had.
void forget_xmp_colour_space(std::string& xmp);

/// The most bytes that reading or fitting the XMP takes.
std::size_t xmp_memory(const Metadata& metadata);

} // namespace clfilter
