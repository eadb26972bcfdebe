// The metadata that is parsed only on its way out: XMP, an ICC profile, Photoshop's resources, a
// location, and PNG's text and colour chunks. The input serves as each of them.

#include "codec/fit_metadata.hpp"
#include "codec/formats.hpp"
#include "codec/jpeg/segments.hpp"
#include "codec/photoshop.hpp"
#include "codec/png/text.hpp"
#include "codec/xmp/xmp.hpp"
#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    const std::string text(input);
    Metadata metadata{
        .icc = text,
        .exif = text,
        .iptc = text,
        .extended_xmp = text,
        .comments = {text},
        .png_colour = {{input.size() % 2 == 0 ? "cICP" : "gAMA", text}, {"cHRM", text}},
        .png_text = {{"zTXt", text}, {"iTXt", text}},
        .png_other = {{"sCAL", text}},
        .stored = {50, 40, {}}};
    take_xmp(metadata, input);
    take_xmp(metadata, text + ' ');
    take_photoshop(metadata, input);
    raw_profile_bytes(input);
    metadata.placement = upright_placement(metadata.stored, xmp_orientation(input));
    Reporter silent;
    for (const std::string extension : {"png", "jpg", "tif"}) {
        Page page{{30, 20, {1, Sample::u8}}, metadata};
        fit_metadata(page, false, *writable_format(extension),
                     {.strips_location = extension == "png"}, silent);
        if (extension == "jpg")
            require(jpeg_preamble(page.metadata).starts_with("\xFF\xD8"), "it can be written");
    }
}

} // namespace clfilter::fuzz
