#include "codec/fit_metadata.hpp"

#include "base/text.hpp"
#include "codec/density.hpp"
#include "codec/exif.hpp"
#include "codec/fit_colour.hpp"
#include "codec/jpeg/markers.hpp"
#include "codec/jpeg/segments.hpp"
#include "codec/location/location.hpp"
#include "codec/metadata_size.hpp"
#include "codec/photoshop.hpp"
#include "codec/png/metadata.hpp"
#include "codec/png/text.hpp"
#include "codec/thumbnails.hpp"
#include "codec/tiff_tags/fit.hpp"
#include "codec/xmp/xmp.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

using Own = HeldMetadata::Own;

void lose(Metadata& metadata, std::string what) {
    add_loss(metadata, {Loss::Kind::metadata, std::move(what)});
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

void strip(Metadata& metadata) {
    metadata.exif = metadata.xmp = metadata.extended_xmp = metadata.iptc = metadata.photoshop = "";
    metadata.comments.clear();
    metadata.jpeg_segments.clear();
    metadata.png_text.clear();
    metadata.webp_chunks.clear();
    std::erase_if(metadata.png_other, [](const PngChunk& chunk) { return chunk.type != "bKGD"; });
}

void describe_new_pixels(Metadata& metadata, const Extent& extent, const HeldMetadata& holds) {
    const Reframing reframing(metadata, extent);
    if (metadata.density)
        metadata.density = placed(*metadata.density, metadata.placement);
    reframe_exif(metadata.exif, reframing);
    const auto room = holds.own == Own::jpeg_segments ? std::optional(jpeg_xmp_room) : std::nullopt;
    fit_xmp(metadata, {.reframing = &reframing, .jpeg_room = room});
    reframe_photoshop(metadata, reframing);
    reframe_png_chunks(metadata, reframing);
    erase_jpegs(metadata.iptc);
}

/// What only says which program wrote the old file, and when, is no loss.
void fit_text(Metadata& metadata, const HeldMetadata& holds) {
    if (holds.own == Own::jpeg_segments)
        png_text_to_comments(metadata);
    if (holds.own == Own::png_chunks)
        comments_to_png_text(metadata);
    for (const std::string& comment : metadata.comments)
        if (!holds.comments && !starts_with_any(comment, {"Lavc", "CREATOR: gd-jpeg"}))
            lose(metadata, "the comment");
    for (const PngChunk& chunk : metadata.png_text)
        if (const std::string_view keyword = PngText(chunk).keyword;
            holds.own != Own::png_chunks &&
            !starts_with_any(keyword, {"Software", "date:", "jpeg:", "png:"}))
            lose(metadata, "the PNG text " + quote(keyword.substr(0, 79)));
}

void note_what_only_one_format_holds(Metadata& metadata, const HeldMetadata& holds) {
    for (const JpegSegment& segment : metadata.jpeg_segments)
        if (holds.own != Own::jpeg_segments)
            lose(metadata, segment.marker == marker::end_of_image
                               ? "the camera's records that follow the image"
                               : fmt::format("the APP{} segment", segment.marker - marker::app0));
    for (const PngChunk& chunk : metadata.png_other)
        if (holds.own != Own::png_chunks && !is_among(chunk.type, {"bKGD", "vpAg", "caNv"}) &&
            chunk.data.find_first_not_of('\0') != std::string::npos)
            lose(metadata, "the PNG chunk " + chunk.type);
    for (const PngChunk& chunk : metadata.webp_chunks)
        if (holds.own != Own::webp_chunks)
            lose(metadata, "the WebP chunk " + quote(chunk.type));
    if (holds.own != Own::jpeg_segments && holds.own != Own::png_chunks &&
        photoshop_has_content(metadata.photoshop))
        lose(metadata, "Photoshop's paths or guides");
}

/// Programs write 72 or 96 dpi when they know of no size.
bool tells_a_size(const std::optional<Density>& density) {
    if (!density)
        return false;
    const double dots = std::round(density->x);
    return density->x != density->y || (density->per_inch && dots != 1 && dots != 72 && dots != 96);
}

void fit_to_format(Metadata& metadata, const HeldMetadata& holds, bool strips) {
    fit_text(metadata, holds);
    note_what_only_one_format_holds(metadata, holds);
    if (!holds.exif_and_xmp && exif_has_content(metadata.exif))
        lose(metadata, "the EXIF data");
    if (!holds.exif_and_xmp && !metadata.xmp.empty())
        lose(metadata, "the XMP");
    if (!holds.iptc && !metadata.iptc.empty())
        lose(metadata, "the IPTC data");
    // The EXIF takes a density that has no other place. JFIF has only whole numbers.
    const bool is_jpeg = holds.own == Own::jpeg_segments;
    if (const auto& density = metadata.density;
        density && !strips && holds.exif_and_xmp &&
        (!holds.density || (is_jpeg && !jfif_holds(*density) && !exif_density(metadata.exif))))
        set_exif_density(metadata.exif, *density);
    if (metadata.orientation != 1 && !holds.exif_and_xmp)
        add_loss(metadata, {.what = "the orientation, which is not applied"});
    else if (metadata.orientation != 1 && holds.own != Own::tiff_tags)
        set_exif_orientation(metadata.exif, metadata.orientation);
    if (is_jpeg)
        drop_what_jpeg_cannot_hold(metadata);
}

} // namespace

void strip_metadata(Metadata& metadata, const WriteOptions& options) {
    if (options.strip)
        strip(metadata);
    if (options.strips_location)
        remove_location(metadata);
}

void fit_metadata(Page& page, bool two_levels, const FileFormat& format,
                  const WriteOptions& options, Reporter& reporter) {
    Metadata& metadata = page.metadata;
    metadata.losses.clear(); // The reader has reported its own.
    fit_colour(metadata, page.has_palette() ? PixelFormat{3} : page.extent.format, two_levels,
               format);
    strip_metadata(metadata, options);
    if (!format.holds.exif_and_xmp && !format.holds.density && tells_a_size(metadata.density))
        lose(metadata, "the resolution");
    describe_new_pixels(metadata, page.extent, format.holds);
    fit_tiff_tags(page, format, options, reporter);
    fit_to_format(metadata, format.holds, options.strip);
    for (const Loss& loss : metadata.losses)
        reporter.loss(loss);
}

} // namespace clfilter
