#include "codec/heif/contents.hpp"

#include "base/text.hpp"
#include "codec/exif.hpp"
#include "codec/xmp/xmp.hpp"
#include "image/colour/chunks.hpp"

#include <cmath>
#include <set>

namespace clfilter::heif {
namespace {

using namespace std::string_view_literals;

constexpr const char* gain_map = "the HDR gain map or portrait mattes";

/// Whether it only serves another picture: as its tile, its gain map, its thumbnail, or its alpha.
bool serves_another(const Container& container, const Item& item) {
    const auto is_tile_or_map_of = [&](const Item* user) {
        return user->type == "grid" || (user->type == "tmap" && user->linked("dimg")[0] != item.id);
    };
    return !item.linked("thmb").empty() || !item.linked("auxl").empty() ||
           std::ranges::any_of(container.linked_to(item, "dimg"), is_tile_or_map_of);
}

/// Whether it, and each item that it is directly made of, has a coding that is parsed here.
bool is_readable(const Container& container, const Item& item) {
    const auto is_known = [](const Item& each) {
        return (each.is_derived() || each.is_hevc_or_av1()) && each.linked("pred").empty();
    };
    return is_known(item) && std::ranges::all_of(item.linked("dimg"), [&](ItemId id) {
               return is_known(container.item(id));
           });
}

void take_colours(const Item& page, const Layout& layout, Metadata& metadata) {
    metadata.icc = layout.profile;
    const PngChunk codes = cicp_chunk(layout.codes.primaries, layout.codes.curve);
    const std::optional<StatedSpace> space = stated_space({.chunks = {codes}});
    if (!metadata.icc.empty() || space == StatedSpace())
        return;
    metadata.png_colour = {codes};
    if (!space || !space->is_hdr())
        return;
    // PNG has the same numbers, but lists red before green and blue, and counts light finer.
    if (const Property* mdcv = page.property("mdcv"); mdcv && mdcv->body.size() >= 24)
        metadata.png_colour.push_back({"mDCV", std::string(mdcv->body.substr(8, 4))
                                                   .append(mdcv->body.substr(0, 8))
                                                   .append(mdcv->body.substr(12, 12))});
    if (const Property* clli = page.property("clli"))
        metadata.png_colour.push_back(
            {"cLLI", number_bytes(10'000 * big_endian(clli->body, 0, 2), 4, Endian::big) +
                         number_bytes(10'000 * big_endian(clli->body, 2, 2), 4, Endian::big)});
}

/// It overrides a resolution that gives the pixels another shape.
void take_pixel_shape(const Item& page, Metadata& metadata) {
    const Property* pasp = page.property("pasp");
    const double wide = pasp ? big_endian(pasp->body, 0, 4) : 0;
    const double tall = pasp ? big_endian(pasp->body, 4, 4) : 0;
    if (wide == 0 || tall == 0 || wide == tall)
        return;
    const std::optional<Density>& known = metadata.density;
    if (!known || std::abs(known->x * wide / (known->y * tall) - 1) > 1e-3)
        metadata.density = Density{tall, wide, false};
}

void take_blocks(const Container& container, const Item& page, const Limits& limits,
                 Metadata& metadata) {
    std::vector<const Item*> blocks = container.linked_to(page, "cdsc");
    for (const Item& item : container.items()) // One that names no picture is about the whole file.
        if (&page == &container.primary() && !item.is_picture() && item.links.empty())
            blocks.push_back(&item);
    MetadataAllowance allowance(container.file(), limits);
    std::string exif;
    for (const Item* block : blocks) {
        const bool is_exif = block->type == "Exif" && exif.empty();
        if (block->is_out_of_reach || (!is_exif && !block->is_xmp()))
            add_loss(metadata,
                     {Loss::Kind::metadata, block->is_xmp() ? "the XMP, which is compressed"
                                                            : "a block of the camera's own data"});
        else if (block->size() == 0 || !allowance.take(block->size(), metadata))
            continue;
        else if (is_exif)
            exif = exif_in(container.data(*block));
        else
            take_xmp(metadata, container.data(*block));
    }
    take_exif(metadata, exif);
}

} // namespace

Contents contents_of(const Container& container) {
    const Item* main = &container.primary();
    if (main->type == "tmap" && !main->linked("dimg").empty())
        main = &container.item(main->linked("dimg")[0]);
    Contents contents{{main}, container.losses()};
    std::set<std::string> lost;
    for (const Item& item : container.items()) {
        if (&item == main || !item.is_picture() || serves_another(container, item))
            continue;
        if (item.type == "tmap")
            lost.insert(gain_map);
        else if (!item.is_hidden && (item.type == main->type ? item.linked("pred").empty()
                                                             : is_readable(container, item)))
            contents.pages.push_back(&item);
        else if (container.linked_to(item, "dimg").empty())
            lost.insert(item.is_hidden ? "a hidden picture"
                                       : "a further picture, whose coding is not supported");
    }
    for (const std::string& what : lost)
        contents.losses.push_back({.what = what});
    return contents;
}

Metadata metadata_of(const Container& container, const Item& page, const Layout& layout,
                     const Limits& limits) {
    Metadata metadata;
    metadata.lossy = !layout.is_lossless;
    metadata.bits = layout.bits == 8 || layout.bits == 16 ? 0 : layout.bits;
    metadata.quantizer = layout.quantizer;
    if (!layout.is_grey)
        metadata.subsampling = {1 << layout.chroma.shift_x, 1 << layout.chroma.shift_y};
    take_colours(page, layout, metadata);
    take_blocks(container, page, limits, metadata);
    if (!layout.is_grey)
        take_exif_colour_space(metadata, layout.codes.primaries != Codes::unspecified &&
                                             metadata.png_colour.empty());
    take_pixel_shape(page, metadata);
    // The container says how the picture is turned. EXIF at most repeats that.
    metadata.orientation = layout.view.orientation();
    metadata.must_turn = true;
    for (const Item* map : container.linked_to(page, "auxl")) {
        const Property* role = map->property("auxC");
        const std::string_view name = role ? role->body : "";
        const bool is_depth = contains(name, "auxid:2") || contains(name, "auxiliary:depth");
        if (map != alpha_of(container, page))
            add_loss(metadata, {.what = is_depth ? "the depth map" : gain_map});
    }
    if (page.property("udes") || page.property("altt"))
        add_loss(metadata, {Loss::Kind::metadata, "the picture's description"});
    return metadata;
}

std::string_view exif_in(std::string_view data) {
    // It begins with the distance to that mark, which some programs leave out.
    if (data.starts_with("II*\0"sv) || data.starts_with("MM\0*"sv))
        return data;
    if (!data.starts_with(exif_prefix))
        data.remove_prefix(std::min(std::size_t{4} + big_endian(data, 0, 4), data.size()));
    return data.substr(data.starts_with(exif_prefix) ? exif_prefix.size() : 0);
}

} // namespace clfilter::heif
