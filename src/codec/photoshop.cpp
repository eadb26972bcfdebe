#include "codec/photoshop.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/thumbnails.hpp"

#include <algorithm>

namespace clfilter {
namespace {

enum Id : std::uint32_t {
    resolution = 1005,
    iptc = 1028,
    jpeg_quality = 1030,
    guides = 1032,
    old_thumbnail = 1033,
    copyright_mark = 1034,
    web_address = 1035,
    thumbnail = 1036,
    icc_copy = 1039,
    slices = 1050,
    exif_copy = 1058,
    second_exif_copy = 1059,
    xmp_copy = 1060,
    pixel_shape = 1064,
    working_path = 1025,
    first_path = 2000,
    path_origins = 3000,
};

struct Resource {
    std::uint32_t id;
    std::string_view data;
    std::string_view whole; ///< With its heading, but not its padding.

    [[nodiscard]] bool is_path() const {
        return id == working_path || (id >= first_path && id <= path_origins);
    }
    [[nodiscard]] bool has_guides() const { return id == guides && big_endian(data, 12, 4) > 0; }
    void append_to(std::string& list) const { list.append(whole).append(whole.size() % 2, '\0'); }
};

/// Takes the first resource off `list`.
std::optional<Resource> next_resource(std::string_view& list) {
    const std::size_t start = 6 + round_up<std::size_t>(1 + big_endian(list, 6, 1), 2) + 4;
    const std::size_t end = start + big_endian(list, start - 4, 4);
    if (!list.starts_with("8BIM") || end > list.size())
        return std::nullopt;
    const Resource resource{big_endian(list, 4, 2), list.substr(start, end - start),
                            list.substr(0, end)};
    list.remove_prefix(std::min(round_up<std::size_t>(end, 2), list.size()));
    return resource;
}

std::optional<Density> density_of(std::string_view data) {
    const Density density{big_endian(data, 0, 4) / 65536.0, big_endian(data, 8, 4) / 65536.0, true,
                          big_endian(data, 4, 2) == 2};
    return density.x > 0 && density.y > 0 ? std::optional(density) : std::nullopt;
}

} // namespace

void take_photoshop(Metadata& metadata, std::string_view resources) {
    while (const auto resource = next_resource(resources)) {
        switch (resource->id) {
        case iptc:
            if (metadata.iptc.empty())
                metadata.iptc = resource->data;
            else if (metadata.iptc != resource->data)
                metadata.iptc += resource->data;
            break;
        case resolution:
            if (!metadata.density)
                metadata.density = density_of(resource->data);
            break;
        case xmp_copy:
            if (metadata.xmp.empty())
                metadata.xmp = resource->data;
            break;
        case icc_copy:
            if (metadata.icc.empty())
                metadata.icc = resource->data;
            break;
        case jpeg_quality:
        case old_thumbnail:
        case thumbnail:
        case exif_copy:
        case second_exif_copy:
            break;
        default:
            if (!holds_jpeg(resource->data))
                resource->append_to(metadata.photoshop);
        }
    }
    if (resources.find_first_not_of('\0') != std::string_view::npos)
        metadata.losses.push_back({Loss::Kind::metadata, "Photoshop data that cannot be parsed"});
}

void reframe_photoshop(Metadata& metadata, const Reframing& reframing) {
    if (!reframing.moves())
        return;
    std::string kept;
    bool lost = false;
    std::string_view list = metadata.photoshop;
    while (const auto resource = next_resource(list)) {
        if ((resource->is_path() && !reframing.keeps_shares()) || resource->has_guides())
            lost = true;
        else if (resource->id != slices) // Every file has one slice, of its whole size.
            resource->append_to(kept);
    }
    metadata.photoshop = std::move(kept);
    if (lost)
        metadata.losses.push_back({Loss::Kind::metadata, "Photoshop's paths or guides"});
}

void keep_photoshop_drawings(std::string& resources) {
    constexpr std::array settings{guides, copyright_mark, web_address, pixel_shape};
    std::string kept;
    for (std::string_view list = resources; const auto resource = next_resource(list);)
        if (resource->is_path() || std::ranges::count(settings, resource->id) > 0)
            resource->append_to(kept);
    resources = std::move(kept);
}

bool photoshop_has_content(std::string_view resources) {
    while (const auto resource = next_resource(resources))
        if (resource->is_path() || resource->has_guides() || resource->id == web_address)
            return true;
    return false;
}

std::string iptc_resource(std::string_view iptc) {
    if (iptc.empty())
        return "";
    return ("8BIM" + number_bytes(Id::iptc, 2, Endian::big))
        .append(2, '\0')
        .append(number_bytes(iptc.size(), 4, Endian::big))
        .append(iptc)
        .append(iptc.size() % 2, '\0');
}

} // namespace clfilter
