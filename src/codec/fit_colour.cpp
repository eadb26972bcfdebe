#include "codec/fit_colour.hpp"

#include "base/bytes.hpp"
#include "codec/exif.hpp"
#include "codec/metadata_size.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/xmp/xmp.hpp"
#include "image/colour/colour_space.hpp"
#include "image/colour/icc.hpp"

#include <algorithm>
#include <utility>

namespace clfilter {
namespace {

void fit_profile(Metadata& metadata, PixelFormat format, bool two_levels) {
    const std::string_view space = profile_space(metadata.icc);
    const bool grey = format.colours() == 1;
    if (metadata.icc.empty() || space == (grey ? "GRAY" : "RGB "))
        return;
    const bool rgb = space == "RGB ";
    const bool harmless = (rgb || space == "GRAY") && (two_levels || has_srgb_greys(metadata.icc));
    std::string fitted = rgb && !harmless ? grey_profile_of(metadata.icc) : "";
    if (!harmless && fitted.empty())
        add_loss(metadata,
                 {.what = space == "CMYK" ? "the CMYK colour profile, so colours may look different"
                                          : std::string("the colour profile, which does not fit ") +
                                                (grey ? "grey" : "RGB") + " pixels"});
    metadata.icc = std::move(fitted);
}

/// Takes out the chunks that `file` cannot hold.
void fit_chunks(Metadata& metadata, PixelFormat format, const FileFormat& file) {
    const std::vector<PngChunk> chunks = std::exchange(metadata.png_colour, {});
    for (const PngChunk& chunk : chunks) {
        // An AVIF holds the light levels too, beside the codes that it has kept.
        if (!metadata.png_colour.empty() && (chunk.type == "mDCV" || chunk.type == "cLLI")) {
            metadata.png_colour.push_back(chunk);
            continue;
        }
        if (file.holds.colour_codes && chunk.type == "cICP" && big_endian(chunk.data, 3, 1) != 0)
            metadata.png_colour.push_back(chunk);
        if (chunk.type.starts_with("mDC") || chunk.type.starts_with("cLL"))
            add_loss(metadata, {Loss::Kind::metadata, "the record of its brightest light"});
    }
    std::optional<StatedSpace> space = stated_space({metadata.icc, chunks});
    if (!space || !metadata.png_colour.empty() || (!metadata.icc.empty() && !space->is_hdr()))
        return;
    if (format.colours() == 1)
        space->chromaticities = srgb_chromaticities;
    if (*space == StatedSpace())
        return;
    // A TIFF's numbers may be measurements, which a profile leaves as they are.
    if (file.holds.own == HeldMetadata::Own::tiff_tags && metadata.icc.empty()) {
        metadata.icc = profile_bytes(*space, format.colours());
        if (!metadata.icc.empty())
            return;
    }
    const bool has_codes = std::ranges::count(chunks, "cICP", &PngChunk::type) > 0;
    add_loss(metadata, {.what = space->is_hdr() ? "the HDR tagging"
                                : has_codes     ? "the colour tagging (cICP)"
                                                : "the gamma and primary colours (gAMA, cHRM)"});
}

} // namespace

void fit_colour(Metadata& metadata, PixelFormat format, bool two_levels, const FileFormat& file) {
    if (file.holds.own != HeldMetadata::Own::png_chunks && !two_levels &&
        !metadata.png_colour.empty())
        fit_chunks(metadata, format, file);
    if (file.is_for_numbers && !file.holds_profile && !metadata.icc.empty() &&
        (metadata.icc == linear_tagging(1).icc || metadata.icc == linear_tagging(3).icc))
        metadata.icc.clear(); // These are the very numbers that were asked for.
    fit_profile(metadata, format, two_levels);
    if (!file.holds_profile && !metadata.icc.empty()) {
        if (ColourSpace::of({metadata.icc})->kind() != ColourSpace::Kind::srgb)
            add_loss(metadata, {.what = "the colour profile, so colours may look different"});
        metadata.icc.clear();
    }
}

void retag(Metadata& metadata, const ColourTagging& tagging) {
    if (ColourTagging::of(metadata) == tagging)
        return;
    metadata.icc = tagging.icc;
    metadata.png_colour = tagging.chunks;
    set_exif_colour_space(metadata.exif, tagging.empty());
    forget_xmp_colour_space(metadata.xmp);
    std::erase_if(metadata.tiff.values, [](const auto& field) {
        return use_of_tag(field.first) == TagUse::chromaticity ||
               use_of_tag(field.first) == TagUse::curve;
    });
}

} // namespace clfilter
