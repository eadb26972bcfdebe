#include "codec/xmp/geometry.hpp"

#include "base/text.hpp"
#include "codec/density.hpp"
#include "codec/exif.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clfilter {
namespace {

std::string whole(double value) {
    return fmt::format("{:.0f}", value);
}

std::string share(double value) {
    return fmt::format("{:.6f}", value);
}

void place_resolution(XmpPacket& packet, const std::string& stem, const Placement& placement) {
    const XmpValue x = packet.find(stem + "XResolution");
    const XmpValue y = packet.find(stem + "YResolution");
    const Density old{(x ? x : y).number().value_or(0), (y ? y : x).number().value_or(0)};
    const Density now = placed(old, placement);
    const auto set = [&](const XmpValue& value, double from, double to) {
        const auto [numerator, denominator] = nearest_fraction(to, 0x7FFFFFFF);
        if (from != to)
            packet.set(value, fmt::format("{}/{}", numerator, denominator));
    };
    set(x, old.x, now.x);
    set(y, old.y, now.y);
}

// Each of the following returns false if it meets something that it cannot update.

bool move_subject(XmpPacket& packet, const XmpValue& subject, const Reframing& reframing) {
    const std::vector<XmpValue> items = subject.items();
    std::vector<double> numbers(items.size());
    std::ranges::transform(items, numbers.begin(),
                           [](const XmpValue& item) { return item.number().value_or(0); });
    numbers = moved_subject(numbers, reframing);
    for (std::size_t i = 0; i < numbers.size(); ++i)
        packet.set(items[i], whole(numbers[i]));
    if (numbers.empty())
        packet.erase(subject);
    return true;
}

/// The Metadata Working Group's regions give a centre and a size, in shares of the stored page.
bool move_regions(XmpPacket& packet, const XmpValue& regions, const Reframing& reframing) {
    const XmpValue dimensions = regions.field("AppliedToDimensions");
    packet.set(dimensions.field("w"), whole(reframing.written_size().x));
    packet.set(dimensions.field("h"), whole(reframing.written_size().y));
    if (reframing.keeps_shares())
        return true;
    for (const XmpValue& region : regions.field("RegionList").items()) {
        const XmpValue area = region.field("Area");
        const auto number = [&](const char* name) { return area.field(name).number(); };
        if (!number("x") || !number("y") || number("d") || area.field("unit").text() == "pixel")
            return false;
        const auto left = reframing.shares(Area::around(
            {*number("x"), *number("y")}, {number("w").value_or(0), number("h").value_or(0)}));
        if (!left) {
            packet.erase(region);
            continue;
        }
        packet.set(area.field("x"), share(left->centre().x));
        packet.set(area.field("y"), share(left->centre().y));
        packet.set(area.field("w"), share(left->size().x));
        packet.set(area.field("h"), share(left->size().y));
    }
    return true;
}

/// Microsoft's regions give "left, top, width, height", in shares.
bool move_people(XmpPacket& packet, const XmpValue& regions, const Reframing& reframing) {
    if (reframing.keeps_shares())
        return true;
    for (const XmpValue& region : regions.field("Regions").items()) {
        const XmpValue rectangle = region.field("Rectangle");
        if (!rectangle)
            continue;
        std::vector<double> n;
        for (const std::string_view part : split(rectangle.text().substr(0, 200), ','))
            if (const auto number = xmp_decimal(part))
                n.push_back(*number);
        if (n.size() != 4)
            return false;
        if (const auto left = reframing.shares({{n[0], n[1]}, {n[0] + n[2], n[1] + n[3]}}))
            packet.set(rectangle, join({share(left->low.x), share(left->low.y),
                                        share(left->size().x), share(left->size().y)},
                                       ", "));
        else
            packet.erase(region);
    }
    return true;
}

/// A photo sphere says which part of the whole sphere the picture shows, in its own pixels.
bool move_panorama(XmpPacket& packet, const Reframing& reframing) {
    const auto axis = [&](const std::string& length, const std::string& edge, double Point::*part,
                          double step) {
        const XmpValue shown = packet.find("GPano:CroppedAreaImage" + length + "Pixels");
        const XmpValue full = packet.find("GPano:FullPano" + length + "Pixels");
        const XmpValue start = packet.find("GPano:CroppedArea" + edge + "Pixels");
        if (shown.number().value_or(0) < 1 || !full.number() || !start.number())
            return reframing.keeps_shares() && !shown && !full && !start;
        // Another program may have resized the picture and left these as they were.
        const double scale = reframing.stored_size().*part / *shown.number();
        packet.set(start,
                   whole((*start.number() * scale + reframing.placement().origin.*part) / step));
        packet.set(full, whole(*full.number() * scale / step));
        packet.set(shown, whole(reframing.written_size().*part));
        return true;
    };
    return !reframing.turns() && axis("Width", "Left", &Point::x, reframing.placement().across.x) &&
           axis("Height", "Top", &Point::y, reframing.placement().down.y);
}

void reframe_panorama(XmpPacket& packet, const Reframing& reframing, std::vector<Loss>& losses) {
    auto properties = packet.properties();
    std::erase_if(properties, [](const auto& each) { return !each.name.starts_with("GPano:"); });
    if (properties.empty() || move_panorama(packet, reframing))
        return;
    for (const auto& property : properties)
        packet.erase(property.value);
    losses.push_back({Loss::Kind::metadata, "the XMP that makes it a panorama"});
}

bool move_property(XmpPacket& packet, const XmpPacket::Property& property,
                   const Reframing& reframing) {
    const auto& [name, value] = property;
    if (name == "exif:SubjectArea" || name == "exif:SubjectLocation")
        return move_subject(packet, value, reframing);
    if (name == "mwg-rs:Regions")
        return move_regions(packet, value, reframing);
    if (name == "MP:RegionInfo")
        return move_people(packet, value, reframing);
    if (name == "acdsee-rs:Regions")
        return reframing.keeps_shares();
    if (name == "Iptc4xmpExt:ImageRegion")
        return reframing.keeps_shares() && std::ranges::all_of(value.items(), [](const auto& item) {
                   return item.field("RegionBoundary").field("rbUnit").text() != "pixel";
               });
    return true;
}

} // namespace

void reframe_xmp(XmpPacket& packet, const Reframing& reframing, std::vector<Loss>& losses) {
    bool lost_regions = false;
    for (const auto& property : packet.properties()) {
        const auto& [name, value] = property;
        if (name == "tiff:Orientation") {
            packet.set(value, std::to_string(reframing.orientation()));
        } else if (name == "exif:PixelXDimension" || name == "tiff:ImageWidth") {
            packet.set(value, whole(reframing.written_size().x));
        } else if (name == "exif:PixelYDimension" || name == "tiff:ImageLength" ||
                   name == "tiff:ImageHeight") {
            packet.set(value, whole(reframing.written_size().y));
        } else if (reframing.moves() && !move_property(packet, property, reframing)) {
            packet.erase(value);
            lost_regions = true;
        }
    }
    if (lost_regions)
        losses.push_back({Loss::Kind::metadata, "the regions, such as faces, that its XMP marks"});
    if (!reframing.moves())
        return;
    place_resolution(packet, "tiff:", reframing.placement());
    place_resolution(packet, "exif:FocalPlane", reframing.placement());
    reframe_panorama(packet, reframing, losses);
}

} // namespace clfilter
