#include "codec/location/location.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/deflate/deflate.hpp"
#include "codec/location/sieves.hpp"
#include "codec/photoshop.hpp"
#include "codec/png/text.hpp"

namespace clfilter {
namespace {

/// By the keywords that PNG defines, and ImageMagick's dates.
Holds png_text_holds(std::string_view keyword) {
    const std::string lower = lower_case(keyword);
    if (lower.starts_with("date:") ||
        is_among(lower, {"author", "copyright", "creation time", "software"}))
        return Holds::credit;
    return is_among(lower, {"title", "description", "comment", "disclaimer", "warning", "source"})
               ? Holds::caption
               : Holds::unknown;
}

bool is_placeless(const PngChunk& chunk, const Places& places) {
    const PngText text(chunk);
    const Holds holds = png_text_holds(text.keyword);
    if (holds == Holds::unknown || !text.compressed)
        return places.allow(holds, text.stored);
    const Inflated plain = inflate_whole(text.stored, mebibyte);
    return plain.status == Inflated::whole && places.allow(holds, plain.bytes);
}

} // namespace

void remove_location(Metadata& metadata) {
    Places places;
    note_exif_places(metadata.exif, places);
    note_iptc_places(metadata.iptc, places);
    note_xmp_places(metadata.xmp, places);
    note_xmp_places(metadata.extended_xmp, places);

    sieve_exif(metadata.exif, places);
    sieve_xmp(metadata, places);
    sieve_iptc(metadata.iptc, places);
    sieve_tiff_tags(metadata, places);
    keep_photoshop_drawings(metadata.photoshop);
    std::erase_if(metadata.comments,
                  [&](const auto& text) { return !places.allow(Holds::caption, text); });
    std::erase_if(metadata.png_text,
                  [&](const PngChunk& chunk) { return !is_placeless(chunk, places); });
    // A background, scales and offsets, stereo pairs, and Android's stretchable areas.
    std::erase_if(metadata.png_other, [](const PngChunk& chunk) {
        return !is_among(chunk.type,
                         {"bKGD", "sCAL", "pCAL", "oFFs", "sTER", "npTc", "npLb", "npOl"});
    });
    // Apple's curve for showing the picture in HDR.
    std::erase_if(metadata.jpeg_segments,
                  [](const JpegSegment& segment) { return !segment.data.starts_with("AROT"); });
    metadata.webp_chunks.clear();
}

} // namespace clfilter
