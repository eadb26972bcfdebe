#include "codec/location.hpp"

#include "base/text.hpp"
#include "codec/exif.hpp"
#include "codec/metadata_size.hpp"
#include "codec/png/text.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/xmp/packet.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// For a property or a keyword, whatever its prefix: each maker of drones has its own.
bool names_a_place(std::string_view name) {
    const std::string own = lower_case(name.substr(name.rfind(':') + 1));
    constexpr std::array<std::string_view, 7> parts{
        "gps", "latitude", "longitude", "longtitude", "altitude", "location", "lrftarget"};
    constexpr std::array<std::string_view, 7> wholes{
        "coverage", "city", "state", "provincestate", "country", "countrycode", "countryname"};
    const auto holds = [&](std::string_view part) { return own.find(part) != own.npos; };
    return own != "subjectlocation" && // That one is a place in the picture.
           (std::ranges::any_of(parts, holds) || std::ranges::count(wholes, own) > 0);
}

/// False if the packet cannot be parsed.
bool remove_places(std::string& xmp) {
    if (xmp.empty())
        return true;
    XmpPacket packet(xmp);
    for (const auto& property : packet.properties())
        if (names_a_place(property.name))
            packet.erase(property.value);
    if (packet.changed())
        xmp = packet.text();
    return packet.valid();
}

/// A record is 0x1C, two numbers, a length of two bytes, and its data. What follows a record that
/// is not of this form cannot be told from a place, and is left out.
std::string without_places(std::string_view iptc) {
    // Content location's code and name, city, sub-location, province, country's code and name.
    constexpr std::array<std::uint32_t, 7> places{26, 27, 90, 92, 95, 100, 101};
    std::string kept;
    while (iptc.size() >= 5 && iptc[0] == 0x1C) {
        std::uint64_t size = big_endian(iptc, 3, 2);
        if (size >= 0x8000) { // It is then the length of the length.
            const std::size_t digits = std::min<std::size_t>(size - 0x8000, 4);
            size = std::uint64_t{digits} + big_endian(iptc, 5, digits);
        }
        const std::string_view record = iptc.substr(0, 5 + size);
        if (iptc[1] != 2 || std::ranges::count(places, big_endian(iptc, 2, 1)) == 0)
            kept += record;
        iptc.remove_prefix(record.size());
    }
    return kept;
}

} // namespace

void remove_location(Metadata& metadata) {
    erase_exif_gps(metadata.exif);
    const std::string extension = metadata.extended_xmp;
    for (std::string* xmp : {&metadata.xmp, &metadata.extended_xmp}) {
        if (!remove_places(*xmp)) {
            xmp->clear();
            add_loss(metadata, {Loss::Kind::metadata, "the XMP, which cannot be parsed"});
        }
    }
    if (metadata.extended_xmp != extension) { // Its name in the first packet is a digest of it.
        XmpPacket packet(metadata.xmp);
        packet.erase(packet.find("xmpNote:HasExtendedXMP"));
        metadata.xmp = packet.valid() ? packet.text() : "";
    }
    metadata.iptc = without_places(metadata.iptc);
    std::erase_if(metadata.png_text,
                  [](const PngChunk& chunk) { return names_a_place(PngText(chunk).keyword); });
    std::erase_if(metadata.tiff.values,
                  [](const auto& field) { return is_geographic(field.first); });
}

} // namespace clfilter
