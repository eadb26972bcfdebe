#include "codec/tiff_tags/ome.hpp"

#include "codec/tiff_tags/descriptions.hpp"
#include "image/numbers.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace ome {

std::int64_t number(Node node, const std::string& name, std::int64_t otherwise) {
    return std::clamp<std::int64_t>(node.attribute(name.c_str()).as_llong(otherwise), 0, 1'000'000);
}

void set(Node node, const std::string& name, const std::string& value) {
    const char* const key = name.c_str();
    if (value.empty())
        node.remove_attribute(key);
    else
        (node.attribute(key) ? node.attribute(key) : node.append_attribute(key)) = value.c_str();
}

bool detach_all(Node root, std::initializer_list<std::string_view> names) {
    bool any = false;
    for (const std::string_view name : names)
        for (const Node element : elements_named(root, name))
            any |= detach(element);
    return any;
}

std::int64_t planes_along(Node pixels, char axis, int samples) {
    const std::int64_t size = number(pixels, std::string("Size") + axis);
    return std::max<std::int64_t>(size / (axis == 'C' ? std::max(samples, 1) : 1), 1);
}

namespace {

void fit_geometry(Node pixels, const PageChange& change) {
    set(pixels, "SizeX", std::to_string(change.after.width));
    set(pixels, "SizeY", std::to_string(change.after.height));
    if (change.placement.swaps_axes()) {
        for (const std::string suffix : {"", "Unit"}) {
            const std::string x = "PhysicalSizeX" + suffix;
            const std::string y = "PhysicalSizeY" + suffix;
            const std::string across = pixels.attribute(x.c_str()).value();
            set(pixels, x, pixels.attribute(y.c_str()).value());
            set(pixels, y, across);
        }
    }
    const Point size = change.placement.pixel_size();
    for (const auto& [name, factor] :
         {std::pair{"PhysicalSizeX", size.x}, {"PhysicalSizeY", size.y}})
        if (pixels.attribute(name) && factor != 1)
            set(pixels, name, number_text(pixels.attribute(name).as_double() * factor));

    // OME does not say which point of the picture a stage position is, or which way the axes run.
    const Point corner = change.placement({1.0 * change.after.width, 1.0 * change.after.height});
    if (change.placement.is_upright() && change.placement.origin == Point{} &&
        std::hypot(corner.x - change.before.width, corner.y - change.before.height) < 0.5)
        return;
    for (Node plane : elements_named(pixels, "Plane"))
        for (const char* name : {"PositionX", "PositionY"})
            if (plane.remove_attribute(name))
                change.lose("OME's stage positions");
}

void fit_samples(Node pixels, const TiffTags& tags, const PageChange& change) {
    set(pixels, "Type",
        change.bilevel           ? "bit"
        : is_real(change.number) ? scalar_names.at(static_cast<int>(change.number))
                                 : number_type_name(change.number));
    if (!change.same_samples)
        set(pixels, "SignificantBits", "");
    if (pixels.attribute("BigEndian"))
        set(pixels, "BigEndian", "false");
    if (pixels.attribute("Interleaved") || change.samples > 1)
        set(pixels, "Interleaved", change.samples > 1 && !change.planar ? "true" : "false");
    if (change.samples == tags.samples)
        return;
    set(pixels, "SizeC", std::to_string(planes_along(pixels, 'C', tags.samples) * change.samples));
    for (const Node channel : elements_named(pixels, "Channel"))
        set(channel, "SamplesPerPixel", std::to_string(change.samples));
}

/// Makes the links to files name their results. False, with nothing changed, if one has none.
bool relink(Node root, const PageChange& change) {
    std::vector<std::pair<pugi::xml_attribute, std::string>> links;
    for (const auto& [element, attribute] :
         {std::pair{"UUID", "FileName"}, {"BinaryOnly", "MetadataFile"}}) {
        for (const Node link : elements_named(root, element)) {
            const pugi::xml_attribute old = link.attribute(attribute);
            const auto name = change.linked_name ? change.linked_name(old.value()) : std::nullopt;
            if (!name)
                return false;
            links.emplace_back(old, *name);
        }
    }
    for (auto& [attribute, name] : links)
        attribute = name.c_str();
    return true;
}

/// Makes it tell of no planes but those that are written, here or to the results of linked files.
bool fit_planes(Node root, const TiffTags& tags, const PageChange& change) {
    const bool is_cut = tags.extracted || change.part;
    const bool is_linked = spans_files(root);
    if (is_linked && !is_cut && relink(root, change))
        return true;
    if (has_stray_planes(root, tags) ||
        ((is_cut || is_linked) && !elements_named(root, "Modulo").empty()))
        return false;
    if (tags.extracted ? !keep_one_plane(root, tags)
                       : (is_cut || is_linked) && !keep_own_planes(root, tags, change.part))
        return false;
    if (is_linked && !tags.extracted)
        change.lose("OME's links to the other files of its set");
    // The file may get another name. Without one, planes are looked for in the file itself.
    detach_all(root, {"UUID"});
    return true;
}

/// False if the description cannot be made true.
bool fit(Node root, const TiffTags& tags, const PageChange& change) {
    const bool same_format = change.same_samples && change.samples == tags.samples;
    const bool loses_planes = tags.extracted || change.part;
    if (!fit_planes(root, tags, change))
        return false;

    const std::vector<Node> images = elements_named(root, "Pixels");
    for (const Node pixels : images) {
        // What becomes of a page that is unlike this one is not known yet.
        const bool alike =
            number(pixels, "SizeX") == change.before.width &&
            number(pixels, "SizeY") == change.before.height &&
            std::string_view(pixels.attribute("Type").value()) ==
                images[0].attribute("Type").value() &&
            number(pixels.first_child(), "SamplesPerPixel", tags.samples) == tags.samples;
        if (!alike && (change.moved() || !same_format || pixels == images[0]))
            return false;
        if (alike && change.moved())
            fit_geometry(pixels, change);
        if (alike)
            fit_samples(pixels, tags, change);
    }
    if ((change.moved() || loses_planes) && detach_all(root, {"ROI", "ROIRef"}))
        change.lose("OME's regions of interest");
    return true;
}

} // namespace
} // namespace ome

std::string fitted_ome(std::string_view text, const TiffTags& tags, const PageChange& change) {
    pugi::xml_document document;
    if (parse_xml(document, text) && ome::fit(document.document_element(), tags, change))
        return xml_text(document);
    change.lose("the OME description");
    return "";
}

} // namespace clfilter
