#pragma once

#include "codec/tiff_tags/change.hpp"

// The ImageDescriptions that programs parse. Each `fitted_` function gives one that is true of the
// new page, or nothing, and reports what it leaves out.

namespace clfilter {

enum class Description {
    plain,      ///< For people.
    imagej,     ///< Lines of name=value.
    ome,        ///< The Open Microscopy Environment's XML.
    shape,      ///< tifffile's JSON, with the shape of the array.
    instrument, ///< A slide scanner's or a microscope's own, which may tell sizes and positions.
};

Description description_kind(std::string_view text);

/// The planes that the description says there are.
double imagej_images(std::string_view text);
/// Whether it names the unit of the resolution.
bool imagej_has_unit(std::string_view text);
/// The lines that say more than how the planes are ordered and shown.
std::string imagej_measures(std::string_view text);
std::string fitted_imagej(std::string_view text, const TiffTags& tags, const PageChange& change);
/// `text` is the description as it was read.
void fit_imagej_items(TiffTags& tags, std::string_view text, const PageChange& change);

std::string fitted_ome(std::string_view text, const TiffTags& tags, const PageChange& change);

bool is_shape(std::string_view text);
/// The product of the array's sides.
double shape_samples(std::string_view text);
/// Whether it has members that the user gave.
bool shape_has_notes(std::string_view text);
std::string fitted_shape(std::string_view text, const TiffTags& tags, const PageChange& change);

/// The `Metadata::array_order` of a page whose `TiffTags::array` is true of it, or else nothing.
std::string shape_order(const TiffTags& tags, const Extent& page);
/// The letter that it gives to the samples of a pixel, or 0.
char shape_sample_letter(std::string_view text, bool planar);
/// tifffile's letter for one of ours.
constexpr char shape_letter(char letter) {
    return static_cast<char>((letter == 'n' ? Axis::unnamed : letter) - 'a' + 'A');
}
/// Whether the fourth of four samples is alpha in an array that does not say.
constexpr bool looks_like_alpha(Scalar type, bool planar) {
    return type == Scalar::u8 && !planar;
}

/// The axes of a file's pages. Empty unless the first `page` has a description that accounts for
/// just these pages.
Axes described_axes(const TiffTags& tags, const Extent& page);
Axes imagej_axes(std::string_view text, const TiffTags& tags);
Axes ome_axes(std::string_view text, const TiffTags& tags);
Axes shape_axes(std::string_view text, const TiffTags& tags, const Extent& page);

/// The letters of the axes that go on in the other files of an OME set.
std::string axes_elsewhere(const TiffTags& tags);

// Each `joined_` function turns a fitted description into that of `files` such stacks, one after
// another, or gives nothing.
std::string joined_imagej(std::string_view text, int pages, int files);
std::string joined_ome(std::string_view text, int samples, int pages, int files);
std::string joined_shape(std::string_view text, int files);

} // namespace clfilter
