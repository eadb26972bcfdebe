#include "base/text.hpp"
#include "codec/location/sieves.hpp"
#include "codec/metadata_size.hpp"
#include "codec/xmp/packet.hpp"
#include "codec/xmp/xmp.hpp"

#include <algorithm>
#include <map>

namespace clfilter {
namespace {

constexpr std::string_view namespace_mark = "xmlns";

/// Walks a packet to any depth, and erases each element and attribute that is not on the list.
class XmpSieve {
public:
    XmpSieve(XmpPacket& packet, const Places& places) : packet_(packet), places_(places) {}

    /// `around` is what the text of `node` is: an array of captions has captions for items.
    void sieve_children(pugi::xml_node node, Holds around) {
        for (pugi::xml_node next = node.first_child(); !next.empty();) {
            const pugi::xml_node child = std::exchange(next, next.next_sibling());
            if (!stays(child, around))
                packet_.erase({child});
        }
    }

private:
    bool stays(pugi::xml_node node, Holds around) {
        if (node.type() == pugi::node_pi)
            return std::string_view(node.name()) == "xpacket";
        if (node.type() != pugi::node_element)
            return node.type() != pugi::node_comment && places_.allow(around, node.value());
        const std::vector<std::string> prefixes = declare(node);
        const Holds own = std::max(holds(node.name()), around);
        const bool is_kept = places_.allow(own, node.text().get());
        if (is_kept) {
            sieve_attributes(node);
            sieve_children(node, own);
        }
        for (const std::string& prefix : prefixes)
            addresses_[prefix].pop_back();
        return is_kept;
    }

    void sieve_attributes(pugi::xml_node node) {
        for (pugi::xml_attribute next = node.first_attribute(); !next.empty();) {
            const pugi::xml_attribute each = std::exchange(next, next.next_attribute());
            const std::string_view name = each.name();
            if (!name.starts_with(namespace_mark) && name != "xml:lang" &&
                !places_.allow(holds(name), each.value()))
                packet_.erase({node, each});
        }
    }

    /// Returns the prefixes that `node` declares. The default namespace has the empty one.
    std::vector<std::string> declare(pugi::xml_node node) {
        std::vector<std::string> prefixes;
        for (const pugi::xml_attribute each : node.attributes()) {
            if (const std::string_view name = each.name(); name.starts_with(namespace_mark)) {
                prefixes.emplace_back(
                    name.substr(std::min(name.size(), namespace_mark.size() + 1)));
                addresses_[prefixes.back()].emplace_back(each.value());
            }
        }
        return prefixes;
    }

    [[nodiscard]] Holds holds(std::string_view name) const {
        const std::size_t colon = name.find(':');
        const auto found = addresses_.find(name.substr(0, colon == name.npos ? 0 : colon));
        return found == addresses_.end() || found->second.empty()
                   ? Holds::unknown
                   : xmp_name_holds(found->second.back(), name.substr(colon + 1));
    }

    XmpPacket& packet_;
    const Places& places_;
    /// For each prefix, the declarations around the present element, innermost last.
    std::map<std::string, std::vector<std::string_view>, std::less<>> addresses_;
};

void note_places_below(pugi::xml_node node, bool is_place, Places& places) {
    const auto names_place = [](std::string_view name) {
        return is_among(name.substr(name.find(':') + 1),
                        {"City", "Country", "CountryName", "Location", "LocationName",
                         "ProvinceState", "State", "Sublocation"});
    };
    if (is_place)
        places.note(node.value());
    for (const pugi::xml_attribute each : node.attributes())
        if (names_place(each.name()))
            places.note(each.value());
    for (const pugi::xml_node child : node.children())
        note_places_below(child, is_place || names_place(child.name()), places);
}

/// Returns whether anything was removed.
bool sieve_packet(std::string& text, Metadata& metadata, const Places& places) {
    if (text.empty())
        return false;
    XmpPacket packet(text);
    if (!packet.valid())
        add_loss(metadata, {Loss::Kind::metadata, "the XMP, which cannot be parsed"});
    add_xmp_payloads(packet, metadata.losses);
    XmpSieve(packet, places).sieve_children(packet.root(), Holds::fact);
    if (packet.valid() && !packet.changed())
        return false;
    packet.erase_unused_namespaces();
    text = packet.properties().empty() ? "" : packet.text();
    return true;
}

} // namespace

void note_xmp_places(std::string_view xmp, Places& places) {
    note_places_below(XmpPacket(xmp).root(), false, places);
}

void sieve_xmp(Metadata& metadata, const Places& places) {
    sieve_packet(metadata.xmp, metadata, places);
    if (sieve_packet(metadata.extended_xmp, metadata, places))
        forget_extended_xmp_name(metadata.xmp);
    if (metadata.xmp.empty())
        metadata.extended_xmp.clear();
}

} // namespace clfilter
