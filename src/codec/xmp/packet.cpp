#include "codec/xmp/packet.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

namespace clfilter {
namespace {

constexpr std::size_t most_tags = 500'000;
/// pugixml frees an element by recursion, and erases an attribute by a search.
constexpr int deepest = 64;
constexpr std::ptrdiff_t most_attributes = 2000;

constexpr std::string_view declaration = "xmlns:";

constexpr std::array<std::pair<std::string_view, std::string_view>, 18> usual_prefixes{{
    {"http://ns.adobe.com/xap/1.0/", "xmp"},
    {"http://ns.adobe.com/tiff/1.0/", "tiff"},
    {"http://ns.adobe.com/exif/1.0/", "exif"},
    {"http://ns.adobe.com/xmp/note/", "xmpNote"},
    {"http://ns.adobe.com/hdr-gain-map/1.0/", "hdrgm"},
    {"http://ns.apple.com/HDRGainMap/1.0/", "HDRGainMap"},
    {"http://ns.apple.com/pixeldatainfo/1.0/", "apdi"},
    {"http://ns.google.com/photos/1.0/camera/", "GCamera"},
    {"http://ns.google.com/photos/1.0/container/", "Container"},
    {"http://ns.google.com/photos/dd/1.0/container/", "Container"},
    {"http://ns.google.com/photos/dd/1.0/device/", "Device"},
    {"http://ns.google.com/photos/1.0/depthmap/", "GDepth"},
    {"http://ns.google.com/photos/1.0/image/", "GImage"},
    {"http://ns.google.com/photos/1.0/audio/", "GAudio"},
    {"http://ns.google.com/photos/1.0/panorama/", "GPano"},
    {"http://www.metadataworkinggroup.com/schemas/regions/", "mwg-rs"},
    {"http://ns.microsoft.com/photo/1.2/", "MP"},
    {"http://iptc.org/std/Iptc4xmpExt/2008-02-29/", "Iptc4xmpExt"},
}};

std::string_view local_name(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

std::string_view prefix_of(std::string_view name) {
    return name.substr(0, name.find(':'));
}

std::size_t count_tags(std::string_view text) {
    return std::ranges::count(text, '<') + std::ranges::count(text, '=');
}

/// Calls `visit` with each node below `root` and its depth, until that returns false.
template <typename Visit>
bool all_nodes(pugi::xml_node root, Visit visit) {
    struct Walker : pugi::xml_tree_walker {
        explicit Walker(Visit& call) : call_(call) {}
        bool for_each(pugi::xml_node& node) override { return call_(node, depth()); }
        Visit& call_;
    } walker(visit);
    return root.traverse(walker);
}

/// From the prefixes that a packet declares to the usual ones, where those are known.
using Prefixes = std::map<std::string_view, std::string_view>;

Prefixes with_declarations(Prefixes prefixes, pugi::xml_node node) {
    for (const pugi::xml_attribute attribute : node.attributes())
        if (const std::string_view name = attribute.name(); name.starts_with(declaration))
            for (const auto& [address, usual] : usual_prefixes)
                if (address == attribute.value() && prefixes.size() < 4 * usual_prefixes.size())
                    prefixes[local_name(name)] = usual;
    return prefixes;
}

std::string usual_name(const Prefixes& prefixes, std::string_view name) {
    const auto found = prefixes.find(prefix_of(name));
    return found == prefixes.end()
               ? std::string(name)
               : std::string(found->second).append(":").append(local_name(name));
}

} // namespace

std::optional<double> xmp_decimal(std::string_view text) {
    const std::optional<double> value = parse_real(trim(text));
    return value && std::abs(*value) < 1e15 ? value : std::nullopt;
}

std::string_view XmpValue::text() const {
    return attribute.empty() ? node.text().get() : attribute.value();
}

std::optional<double> XmpValue::number() const {
    const std::size_t slash = text().find('/');
    const auto above = xmp_decimal(text().substr(0, slash));
    const auto below = slash == std::string_view::npos ? 1 : xmp_decimal(text().substr(slash + 1));
    if (above && below && *below >= 1)
        return *above / *below;
    return std::nullopt;
}

XmpValue XmpValue::field(std::string_view name) const {
    if (!attribute.empty())
        return {};
    for (const pugi::xml_attribute each : node.attributes())
        if (local_name(each.name()) == name && prefix_of(each.name()) != "xmlns")
            return {node, each};
    for (const pugi::xml_node child : node.children()) {
        if (local_name(child.name()) == name)
            return {child};
        if (std::string_view(child.name()) == "rdf:Description")
            return XmpValue{child}.field(name);
    }
    return {};
}

std::vector<XmpValue> XmpValue::items() const {
    std::vector<XmpValue> found;
    if (attribute.empty())
        for (const pugi::xml_node array : node.children())
            for (const pugi::xml_node item : array.children())
                if (local_name(item.name()) == "li")
                    found.push_back({item});
    return found;
}

XmpPacket::XmpPacket(std::string_view text) {
    constexpr unsigned options =
        pugi::parse_default | pugi::parse_pi | pugi::parse_comments | pugi::parse_ws_pcdata_single;
    valid_ =
        count_tags(text) <= most_tags && document_.load_buffer(text.data(), text.size(), options) &&
        all_nodes(document_, [](pugi::xml_node node, int depth) {
            return depth < deepest &&
                   std::distance(node.attributes_begin(), node.attributes_end()) <= most_attributes;
        });
    if (!valid_)
        document_.reset();
}

std::size_t XmpPacket::memory(std::string_view text) {
    constexpr std::size_t tag_bytes = 320; // Two nodes, and a place in a list of properties.
    return 4 * text.size() + tag_bytes * std::min(count_tags(text), most_tags);
}

std::string XmpPacket::text() const {
    std::ostringstream out;
    document_.save(out, "", pugi::format_raw | pugi::format_no_declaration, pugi::encoding_utf8);
    return std::move(out).str();
}

pugi::xml_node XmpPacket::rdf() const {
    return document_.find_node(
        [](pugi::xml_node node) { return local_name(node.name()) == "RDF"; });
}

std::size_t XmpPacket::descriptions() const {
    const pugi::xml_node root = rdf();
    return std::distance(root.begin(), root.end());
}

std::vector<XmpPacket::Property> XmpPacket::properties() const {
    const pugi::xml_node root = rdf();
    const Prefixes outer = with_declarations(with_declarations({}, root.parent()), root);
    std::vector<Property> found;
    for (const pugi::xml_node description : root.children()) {
        const Prefixes inner = with_declarations(outer, description);
        for (const pugi::xml_attribute attribute : description.attributes())
            if (const auto prefix = prefix_of(attribute.name());
                prefix != "xmlns" && prefix != "rdf")
                found.push_back({usual_name(inner, attribute.name()), {description, attribute}});
        for (const pugi::xml_node child : description.children())
            if (child.type() == pugi::node_element)
                found.push_back(
                    {usual_name(with_declarations(inner, child), child.name()), {child}});
    }
    return found;
}

XmpValue XmpPacket::find(std::string_view name) const {
    for (const Property& property : properties())
        if (property.name == name)
            return property.value;
    return {};
}

void XmpPacket::set(XmpValue value, const std::string& text) {
    if (!value || value.text() == text)
        return;
    if (value.attribute.empty())
        value.node.text().set(text.c_str());
    else
        value.attribute.set_value(text.c_str());
    changed_ = true;
}

void XmpPacket::erase(XmpValue value) {
    changed_ |= value.attribute.empty() ? value.node.parent().remove_child(value.node)
                                        : value.node.remove_attribute(value.attribute);
}

void XmpPacket::erase_unused_namespaces() {
    std::set<std::string_view> used;
    std::vector<XmpValue> declarations;
    all_nodes(document_, [&](pugi::xml_node node, int) {
        used.insert(prefix_of(node.name()));
        for (const pugi::xml_attribute attribute : node.attributes()) {
            if (std::string_view(attribute.name()).starts_with(declaration))
                declarations.push_back({node, attribute});
            else
                used.insert(prefix_of(attribute.name()));
        }
        return true;
    });
    for (const XmpValue& each : declarations)
        if (!used.contains(local_name(each.attribute.name())))
            erase(each);
}

bool XmpPacket::merge(const XmpPacket& other) {
    pugi::xml_node root = rdf();
    const pugi::xml_node source = other.rdf();
    if (root.empty() || other.descriptions() == 0)
        return false;
    // Each description takes along the namespaces that were declared around it.
    constexpr std::size_t most_copies = 10'000;
    std::vector<pugi::xml_attribute> around;
    for (const pugi::xml_node outer : {source, source.parent()})
        for (const pugi::xml_attribute attribute : outer.attributes())
            if (std::string_view(attribute.name()).starts_with(declaration))
                around.push_back(attribute);
    if (around.size() * other.descriptions() > most_copies)
        return false;
    for (const pugi::xml_node description : source.children()) {
        pugi::xml_node copy = root.append_copy(description);
        for (const pugi::xml_attribute attribute : around)
            if (copy.attribute(attribute.name()).empty())
                copy.append_copy(attribute);
    }
    changed_ = true;
    return true;
}

} // namespace clfilter
