#pragma once

#include "codec/reframing.hpp"

// Photoshop's image resources: a list of numbered blocks, of which one is the IPTC records.

namespace clfilter {

/// Takes the IPTC records, and keeps the other resources that stay true of new pixels.
void take_photoshop(Metadata& metadata, std::string_view resources);
/// Removes the paths and guides that no longer lie where they did, and adds to the `losses`.
void reframe_photoshop(Metadata& metadata, const Reframing& reframing);
/// Keeps only the paths, the guides, the copyright's mark and address, and a pixel's shape.
void keep_photoshop_drawings(std::string& resources);
/// Whether any resource is somebody's work, such as a clipping path, and not a mere setting.
bool photoshop_has_content(std::string_view resources);
/// The IPTC records as a resource; empty if there are none.
std::string iptc_resource(std::string_view iptc);

} // namespace clfilter
