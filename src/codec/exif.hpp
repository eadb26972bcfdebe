#pragma once

#include "codec/ifd.hpp"
#include "codec/reframing.hpp"
#include "image/metadata.hpp"

// An EXIF block is edited where it lies whenever that can be done, because makers' notes hold
// offsets into it that only their makers understand.

namespace clfilter {

/// What stands before the block in a JPEG, and by mistake in some PNG and WebP files.
inline constexpr std::string_view exif_prefix{"Exif\0\0", 6};

/// Stores `block`, which may be empty, and takes from it the orientation and, if none is known yet,
/// the density. If it has no orientation, that of `metadata.xmp` counts.
void take_exif(Metadata& metadata, std::string_view block);
/// Takes only those two, from the first directory of an EXIF block or from a TIFF's page.
void take_geometry(Metadata& metadata, const Directory& directory);
/// For RGB pixels. Cameras embed no profile for Adobe RGB, and mark it in EXIF as CIPA DC-009 says.
/// Such a picture gets the profile, unless it has other tagging or its file `states_srgb`. Tagging
/// that is no profile may not reach an output, so the mark that it overrules is erased.
void take_exif_colour_space(Metadata& metadata, bool states_srgb = false);
std::optional<Density> exif_density(std::string_view block);
/// Whether `block` tells more than how the pixels were stored, and by which program.
bool exif_has_content(std::string_view block);
bool has_makers_note(std::string_view exif);
/// Whether `block` has the tag of every such field that `other` has.
bool exif_covers(std::string_view block, std::string_view other);

/// A new block of `fields`, which must be in the order of their tags.
std::string exif_block(const std::vector<Field>& fields, Endian order = Endian::little);
/// Builds `block` anew in at most `room` bytes. False if its largest fields had to go for that.
bool shrink_exif(std::string& block, std::size_t room);
std::vector<Field> density_fields(const Density& density);

/// Makes `block` true of filtered pixels: the orientation, sizes, resolutions and the
/// subject's position are updated, and thumbnails of the old pixels are erased.
void reframe_exif(std::string& block, const Reframing& reframing);
/// These make `block`, which may be empty, give this `orientation` or `density`.
void set_exif_orientation(std::string& block, int orientation);
void set_exif_density(std::string& block, const Density& density);
/// Changes the block's word on the colour space, if it has one, and erases what told of the old.
void set_exif_colour_space(std::string& block, bool is_srgb);
/// For the numbers of a subject's point, circle or rectangle. None are left if it was cut off.
std::vector<double> moved_subject(std::vector<double> numbers, const Reframing& reframing);

} // namespace clfilter
