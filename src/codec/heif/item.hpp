#pragma once

#include "codec/heif/boxes.hpp"

#include <map>

// What the box `meta` lists, by ISO/IEC 23008-12.

namespace clfilter::heif {

using ItemId = std::uint32_t;

struct Property : Box {
    bool is_essential = false; ///< A reader that does not know it must not show the item.

    /// The body, less any bytes past those that are defined. Nothing unless it is known to describe
    /// a picture's coding, geometry, colour, camera or time, and so to hold no text and no place.
    [[nodiscard]] std::optional<std::string_view> defined_part() const;
    [[nodiscard]] bool is_unknown_need() const { return is_essential && !defined_part(); }
};

/// A picture, a tile, a block of metadata, or a group of those. Its texts are views.
struct Item {
    ItemId id = 0;
    std::string_view type;
    std::string_view content_type; ///< For the type `mime`.
    bool is_hidden = false;
    bool is_inline = false; ///< Its data lies in the box `idat`.
    /// Its data is encrypted, compressed as text is, or lies in another item or file.
    bool is_out_of_reach = false;
    std::vector<Stretch> extents;
    std::vector<Property> properties;
    std::map<std::string_view, std::vector<ItemId>> links; ///< By their type.
    std::vector<ItemId> members;                           ///< Of a group.

    /// The first of that type whose body begins with `start`, or null.
    [[nodiscard]] const Property* property(std::string_view wanted,
                                           std::string_view start = {}) const {
        const auto found = std::ranges::find_if(properties, [&](const Property& each) {
            return each.type == wanted && each.body.starts_with(start);
        });
        return found == properties.end() ? nullptr : &*found;
    }
    [[nodiscard]] std::span<const ItemId> linked(std::string_view link) const {
        const auto found = links.find(link);
        return found == links.end() ? std::span<const ItemId>() : found->second;
    }
    [[nodiscard]] std::uint64_t size() const {
        std::uint64_t sum = 0;
        for (const Stretch& extent : extents)
            sum += extent.size;
        return sum;
    }

    [[nodiscard]] bool is_xmp() const {
        return type == "mime" && content_type == "application/rdf+xml";
    }
    [[nodiscard]] bool is_derived() const {
        return is_among(type, {"grid", "iden", "iovl", "tmap"});
    }
    /// Whether its stream is of a kind that is parsed here.
    [[nodiscard]] bool is_hevc_or_av1() const { return type == "hvc1" || type == "av01"; }
    [[nodiscard]] bool is_picture() const {
        return is_derived() || is_hevc_or_av1() || property("ispe");
    }
    [[nodiscard]] bool is_alpha() const {
        const Property* role = property("auxC");
        if (!role || role->body.size() < 4)
            return false;
        const std::string_view name = role->body.substr(4);
        return is_among(name.substr(0, name.find('\0')),
                        {"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha",
                         "urn:mpeg:hevc:2015:auxid:1", "urn:mpeg:avc:2015:auxid:1"});
    }
};

} // namespace clfilter::heif
