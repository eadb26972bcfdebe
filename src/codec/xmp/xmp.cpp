#include "codec/xmp/xmp.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/xmp/geometry.hpp"

#include <algorithm>
#include <array>

namespace clfilter {
namespace {

constexpr std::string_view extension_property = "xmpNote:HasExtendedXMP";

/// How the names of properties begin that are thumbnails, or that point to or describe what
/// follows the image. The reader reports that loss when it finds the data itself.
constexpr auto stale = std::to_array<std::string_view>(
    {"xmp:Thumbnails", "xap:Thumbnails", "xmp:PageInfo", "GCamera:MicroVideo",
     "GCamera:MotionPhoto", "Camera:MicroVideo", "Camera:MotionPhoto", "OpCamera:", "Container:",
     "GContainer:", "Device:", "hdrgm:", "HDRGainMap:", "apdi:", "GDepth:", "GImage:", "GAudio:"});

/// The properties among those that hold a whole picture or recording.
constexpr std::array<std::pair<std::string_view, const char*>, 4> payloads{{
    {"GDepth:Data", "the depth map in its XMP"},
    {"GDepth:Confidence", "the depth map in its XMP"},
    {"GImage:Data", "the second picture in its XMP"},
    {"GAudio:Data", "the sound in its XMP"},
}};

void erase_stale(XmpPacket& packet, std::vector<Loss>& losses) {
    add_xmp_payloads(packet, losses);
    for (const auto& property : packet.properties())
        if (std::ranges::any_of(stale,
                                [&](auto start) { return property.name.starts_with(start); }))
            packet.erase(property.value);
}

/// For text that cannot be parsed: whether it may say something that is no longer true.
bool may_be_stale(std::string_view text) {
    const auto has = [&](std::string_view word) { return contains(text, word); };
    return std::ranges::any_of(stale, has) ||
           std::ranges::any_of(std::array{"Orientation", "Dimension", "ImageWidth", "Resolution",
                                          "Region", "GPano", "SubjectArea", "HasExtendedXMP"},
                               has);
}

std::string text_of(XmpPacket& packet) {
    packet.erase_unused_namespaces();
    return packet.text();
}

void erase_properties(std::string& xmp, std::initializer_list<std::string_view> names) {
    XmpPacket packet(xmp);
    for (const std::string_view name : names)
        packet.erase(packet.find(name));
    if (packet.changed())
        xmp = text_of(packet);
}

} // namespace

int xmp_orientation(std::string_view xmp) {
    if (!contains(xmp, "Orientation"))
        return 1;
    const double value = XmpPacket(xmp).find("tiff:Orientation").number().value_or(1);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
}

std::string extended_xmp_name(std::string_view xmp) {
    const XmpPacket packet(xmp);
    const std::string_view name = packet.find(extension_property).text();
    return std::string(name.size() == 32 ? name : "");
}

void take_xmp(Metadata& metadata, std::string_view packet) {
    constexpr std::size_t longest_joined = 256 * kibibyte;
    const Loss loss{Loss::Kind::metadata, "a further XMP packet"};
    if (metadata.xmp.empty() || metadata.xmp == packet) {
        metadata.xmp = packet;
        return;
    }
    // Each packet has all before it parsed again, so the first that fails ends the joining.
    if (std::ranges::find(metadata.losses, loss) != metadata.losses.end())
        return;
    constexpr std::size_t most_descriptions = 32;
    XmpPacket joined(metadata.xmp.size() + packet.size() <= longest_joined ? metadata.xmp : "");
    if (joined.descriptions() < most_descriptions &&
        joined.merge(XmpPacket(packet.substr(0, longest_joined))))
        metadata.xmp = joined.text();
    else
        metadata.losses.push_back(loss);
}

void add_xmp_payloads(const XmpPacket& packet, std::vector<Loss>& losses) {
    for (const auto& property : packet.properties())
        for (const auto& [name, what] : payloads)
            if (const Loss loss{.what = what};
                property.name == name && std::ranges::find(losses, loss) == losses.end())
                losses.push_back(loss);
}

void forget_extended_xmp_name(std::string& xmp) {
    erase_properties(xmp, {extension_property});
}

bool set_xmp_gain_map_size(std::string& xmp, std::size_t bytes) {
    XmpPacket packet(xmp);
    for (const XmpValue& entry : packet.find("Container:Directory").items()) {
        const XmpValue item = entry.field("Item");
        const std::string_view role = item.field("Semantic").text();
        if (role == "GainMap")
            packet.set(item.field("Length"), std::to_string(bytes));
        else if (role != "Primary")
            return false;
        packet.set(item.field("Padding"), "0");
    }
    if (packet.changed())
        xmp = packet.text();
    return true;
}

void fit_xmp(Metadata& metadata, const XmpChange& change) {
    if (metadata.xmp.empty())
        return;
    const std::size_t room = change.jpeg_room.value_or(SIZE_MAX);
    const auto make_true = [&](XmpPacket& part) {
        if (!change.keeps_further_pictures)
            erase_stale(part, metadata.losses);
        if (change.reframing)
            reframe_xmp(part, *change.reframing, metadata.losses);
    };
    XmpPacket packet(metadata.xmp);
    if (!packet.valid()) {
        if (may_be_stale(metadata.xmp)) {
            metadata.xmp = metadata.extended_xmp = "";
            metadata.losses.push_back({Loss::Kind::metadata, "the XMP, which cannot be parsed"});
        }
        return;
    }
    make_true(packet);
    XmpPacket extension(metadata.extended_xmp);
    make_true(extension);
    const bool apart = change.jpeg_room && extension.valid() && !extension.changed() &&
                       packet.find(extension_property);
    if (!apart)
        packet.erase(packet.find(extension_property));
    if (packet.changed() || metadata.xmp.size() > room)
        metadata.xmp = text_of(packet);
    if (apart || metadata.extended_xmp.empty())
        return;
    metadata.extended_xmp.clear();
    if (extension.valid() && extension.properties().empty())
        return;
    if (std::string joined = packet.merge(extension) ? text_of(packet) : "";
        !joined.empty() && joined.size() <= room)
        metadata.xmp = std::move(joined);
    else
        metadata.losses.push_back({Loss::Kind::metadata, "the extended XMP"});
}

void forget_xmp_colour_space(std::string& xmp) {
    erase_properties(xmp, {"photoshop:ICCProfile", "exif:ColorSpace"});
}

std::size_t xmp_memory(const Metadata& metadata) {
    return XmpPacket::memory(metadata.xmp) + 2 * XmpPacket::memory(metadata.extended_xmp);
}

} // namespace clfilter
