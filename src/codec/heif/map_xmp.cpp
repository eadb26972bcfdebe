#include "codec/heif/map_xmp.hpp"

#include "base/text.hpp"
#include "codec/xmp/packet.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace clfilter::heif {
namespace {

constexpr auto map_namespaces = std::to_array<std::string_view>({
    "http://ns.adobe.com/hdr-gain-map/",
    "http://ns.apple.com/HDRGainMap/",
    "http://ns.apple.com/HDRToneMap/",
    "http://ns.apple.com/pixeldatainfo/",
    "http://ns.apple.com/depthData/",
    "http://ns.apple.com/depthBlurEffect/",
    "http://ns.apple.com/portraitLightingEffect/",
    "http://ns.apple.com/portraitEffectsMatte/",
    "http://ns.apple.com/semanticSegmentationMatte/",
});

/// Also a block in base 64, as the settings of a portrait's blur are.
bool is_word(std::string_view text) {
    return std::ranges::all_of(text, [](char c) {
        return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') ||
               std::string_view("+-./=_").find(c) != std::string_view::npos;
    });
}

/// Writes properties anew, so that nothing which lay between or inside them comes along.
class MapWriter {
public:
    /// Empty if it is not to be kept.
    std::string property(const XmpValue& value, int depth = 0) {
        const std::string_view name = value.attribute ? value.attribute.name() : value.node.name();
        const std::string prefix(name.substr(0, name.find(':')));
        const std::string_view address = address_of(value.node, prefix);
        const bool is_known = std::ranges::any_of(map_namespaces, [&](std::string_view known) {
            return address.starts_with(known) && address.size() <= known.size() + 4 &&
                   is_word(address.substr(known.size()));
        });
        if (!is_known || prefix == "rdf" || prefix == "x" ||
            addresses.emplace(prefix, address).first->second != address)
            return "";
        return element(name, value, depth);
    }

    std::map<std::string, std::string_view> addresses; ///< By prefix.

private:
    static std::string_view address_of(pugi::xml_node node, const std::string& prefix) {
        for (; node; node = node.parent())
            if (const auto found = node.attribute(("xmlns:" + prefix).c_str()))
                return found.value();
        return "";
    }

    /// A word, a list, or a structure of further properties.
    std::string element(std::string_view name, const XmpValue& value, int depth) {
        std::vector<XmpValue> fields =
            value.attribute ? std::vector<XmpValue>() : fields_of(value.node);
        if (fields.empty())
            return is_word(trim(value.text()))
                       ? fmt::format("<{0}>{1}</{0}>", name, trim(value.text()))
                       : "";
        const std::string_view first = fields[0].attribute ? "" : fields[0].node.name();
        const bool is_list = first == "rdf:Seq" || first == "rdf:Bag";
        if (first == "rdf:Description")
            fields = fields_of(fields[0].node);
        std::string inner;
        for (const XmpValue& each : is_list ? value.items() : fields) {
            const std::string text = depth == 4 ? ""
                                     : is_list  ? element("rdf:li", each, depth + 1)
                                                : property(each, depth + 1);
            if (text.empty())
                return "";
            inner += text;
        }
        return is_list ? fmt::format("<{0}><{1}>{2}</{1}></{0}>", name, first, inner)
                       : fmt::format("<{0} rdf:parseType=\"Resource\">{1}</{0}>", name, inner);
    }

    static std::vector<XmpValue> fields_of(pugi::xml_node node) {
        std::vector<XmpValue> fields;
        for (const pugi::xml_attribute attribute : node.attributes())
            if (const std::string_view name = attribute.name();
                !name.starts_with("xml") && !name.starts_with("rdf:"))
                fields.push_back({node, attribute});
        for (const pugi::xml_node child : node.children())
            if (child.type() == pugi::node_element)
                fields.push_back({child});
        return fields;
    }
};

} // namespace

MapXmp map_xmp_of(std::string_view xmp) {
    const XmpPacket packet(xmp);
    MapXmp kept{.lacks_something = !packet.valid()};
    MapWriter writer;
    std::string body;
    for (const XmpPacket::Property& each : packet.properties()) {
        const std::string text = writer.property(each.value);
        kept.lacks_something |= text.empty();
        body += text;
    }
    if (body.empty())
        return kept;
    std::string declarations;
    for (const auto& [prefix, address] : writer.addresses)
        declarations += fmt::format(" xmlns:{}=\"{}\"", prefix, address);
    kept.packet = fmt::format("<x:xmpmeta xmlns:x=\"adobe:ns:meta/\"><rdf:RDF "
                              "xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\">"
                              "<rdf:Description rdf:about=\"\"{}>{}</rdf:Description></rdf:RDF>"
                              "</x:xmpmeta>",
                              declarations, body);
    return kept;
}

} // namespace clfilter::heif
