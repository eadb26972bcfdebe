#pragma once

#include "codec/tiff_tags/change.hpp"
#include "codec/tiff_tags/xml.hpp"

// What the code for OME's descriptions shares.

namespace clfilter::ome {

using Node = pugi::xml_node;

/// An attribute that counts something, from 0 to 1,000,000.
std::int64_t number(Node node, const std::string& name, std::int64_t otherwise = 0);
/// Sets an attribute, or for an empty value removes it.
void set(Node node, const std::string& name, const std::string& value);
/// Whether there was any.
bool detach_all(Node root, std::initializer_list<std::string_view> names);
/// The planes along the axis Z, C or T. SizeC counts samples, and a plane may have several.
std::int64_t planes_along(Node pixels, char axis, int samples);

/// Whether some planes, or the description itself, are in other files.
bool spans_files(Node root);
/// Whether it puts a plane on a page that the file lacks.
bool has_stray_planes(Node root, const TiffTags& tags);
/// Leaves only the image, the channel and the plane of the page. False if none is the page's.
bool keep_one_plane(Node root, const TiffTags& tags);
/// Leaves only this file's own planes or, unless it is null, that `part` of them. False if they
/// make no array.
bool keep_own_planes(Node root, const TiffTags& tags, const Stack* part);

} // namespace clfilter::ome
