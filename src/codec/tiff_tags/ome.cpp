#include "codec/tiff_tags/descriptions.hpp"
#include "codec/tiff_tags/xml.hpp"
#include "image/numbers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace clfilter {
namespace {

using Node = pugi::xml_node;
/// A plane's index along each of `axes`.
using Plane = std::array<std::int64_t, 3>;
constexpr std::string_view axes = "ZCT";

std::int64_t number(Node node, const std::string& name, std::int64_t otherwise = 0) {
    return std::clamp<std::int64_t>(node.attribute(name.c_str()).as_llong(otherwise), 0, 1'000'000);
}

/// Sets an attribute, or for an empty value removes it.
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

/// The planes along each axis. SizeC counts samples, and a plane may have several.
Plane sizes_of(Node pixels, int samples) {
    const auto size = [&](const char* name, int per_plane) {
        return std::max<std::int64_t>(number(pixels, name) / per_plane, 1);
    };
    return {size("SizeZ", 1), size("SizeC", std::max(samples, 1)), size("SizeT", 1)};
}

/// Consecutive pages that hold consecutive planes of one image.
struct Run {
    Node pixels;
    Node data; ///< The TiffData element.
    std::int64_t first_page = 0;
    std::int64_t count = 0;
};

std::vector<Run> runs_of(Node root, const TiffTags& tags) {
    std::vector<Run> runs;
    for (const Node pixels : elements_named(root, "Pixels")) {
        const Plane sizes = sizes_of(pixels, tags.samples);
        const std::int64_t all = std::min<std::int64_t>(sizes[0] * sizes[1] * sizes[2], 1'000'000);
        for (const Node data : elements_named(pixels, "TiffData"))
            runs.push_back({pixels, data, number(data, "IFD"),
                            number(data, "PlaneCount",
                                   number(data, "NumPlanes", data.attribute("IFD") ? 1 : all))});
    }
    return runs;
}

Plane plane_at(const Run& run, const TiffTags& tags) {
    const Plane sizes = sizes_of(run.pixels, tags.samples);
    Plane plane{};
    std::int64_t carry = tags.page - run.first_page;
    for (const char axis : std::string_view(run.pixels.attribute("DimensionOrder").value())) {
        if (const std::size_t i = axes.find(axis); i != axes.npos) {
            carry += number(run.data, std::string("First") + axis);
            plane[i] = carry % sizes[i];
            carry /= sizes[i];
        }
    }
    return plane;
}

/// Makes a TiffData element stand for the first `planes`, from the file's first page on.
void begin_at_first_page(Node data, std::int64_t planes) {
    for (const char* name : {"FirstZ", "FirstC", "FirstT", "NumPlanes"})
        set(data, name, "");
    set(data, "IFD", "0");
    set(data, "PlaneCount", std::to_string(planes));
}

/// Leaves only the image, the channel and the plane of the page. False if none is the page's.
bool keep_one_plane(Node root, const TiffTags& tags) {
    const std::vector<Run> runs = runs_of(root, tags);
    const auto run = std::ranges::find_if(runs, [&](const Run& some) {
        return some.first_page <= tags.page && tags.page < some.first_page + some.count;
    });
    if (run == runs.end())
        return false;
    const Plane plane = plane_at(*run, tags);
    const Node pixels = run->pixels;
    for (const Run& other : runs)
        if (other.data != run->data)
            detach(other.data);
    begin_at_first_page(run->data, 1);
    set(pixels, "SizeZ", "1");
    set(pixels, "SizeT", "1");
    set(pixels, "SizeC", std::to_string(tags.samples));

    std::int64_t index = 0;
    for (const Node channel : elements_named(pixels, "Channel"))
        if (index++ != plane[1])
            detach(channel);
    for (const Node record : elements_named(pixels, "Plane")) {
        if (Plane{number(record, "TheZ"), number(record, "TheC"), number(record, "TheT")} != plane)
            detach(record);
        else
            for (const char* name : {"TheZ", "TheC", "TheT"})
                set(record, name, "0");
    }
    Node own = pixels;
    while (own.parent() != root)
        own = own.parent();
    bool others = false;
    for (const Node image : elements_named(root, "Image"))
        if (image != own && image.parent() == root)
            others |= detach(image);
    if (others)
        detach_all(root, {"Project", "Dataset", "Folder", "Plate", "Screen"});
    return true;
}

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
        set(pixels, "Interleaved", change.samples > 1 ? "true" : "false");
    if (change.samples == tags.samples)
        return;
    set(pixels, "SizeC", std::to_string(sizes_of(pixels, tags.samples)[1] * change.samples));
    for (const Node channel : elements_named(pixels, "Channel"))
        set(channel, "SamplesPerPixel", std::to_string(change.samples));
}

/// Whether some planes, or the description itself, are in other files.
bool spans_files(Node root) {
    std::set<std::string_view> files;
    if (root.attribute("UUID"))
        files.insert(root.attribute("UUID").value());
    for (const Node file : elements_named(root, "UUID"))
        files.insert(file.text().get());
    return files.size() > 1 || !elements_named(root, "BinaryOnly").empty();
}

/// False if the description cannot be made true.
bool fit(Node root, const TiffTags& tags, const PageChange& change) {
    const bool same_format = change.same_samples && change.samples == tags.samples;
    if (spans_files(root))
        return !change.moved() && !tags.extracted && same_format;
    // The file may get another name. Without one, planes are looked for in the file itself.
    detach_all(root, {"UUID"});
    if (std::ranges::any_of(runs_of(root, tags), [&](const Run& run) {
            return run.first_page + run.count > tags.pages;
        }))
        return false;
    if (tags.extracted && (!elements_named(root, "Modulo").empty() || !keep_one_plane(root, tags)))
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
    if ((change.moved() || tags.extracted) && detach_all(root, {"ROI", "ROIRef"}))
        change.lose("OME's regions of interest");
    return true;
}

/// The only image of a description, or null.
Node sole_pixels(const pugi::xml_document& document) {
    const std::vector<Node> images = elements_named(document, "Pixels");
    return images.size() == 1 && !spans_files(document.document_element()) ? images[0] : Node();
}

} // namespace

std::string fitted_ome(std::string_view text, const TiffTags& tags, const PageChange& change) {
    pugi::xml_document document;
    if (parse_xml(document, text) && fit(document.document_element(), tags, change))
        return xml_text(document);
    change.lose("the OME description");
    return "";
}

std::vector<int> ome_axes(std::string_view text, const TiffTags& tags) {
    pugi::xml_document document;
    const Node pixels = parse_xml(document, text) ? sole_pixels(document) : Node();
    const Plane sizes = sizes_of(pixels, tags.samples);
    std::vector<int> sides;
    for (const char axis : std::string_view(pixels.attribute("DimensionOrder").value()))
        if (const std::size_t i = axes.find(axis); i != axes.npos)
            sides.insert(sides.begin(), static_cast<int>(sizes[i]));
    return sides;
}

std::string joined_ome(std::string_view text, int samples, int files) {
    pugi::xml_document document;
    const Node pixels = parse_xml(document, text) ? sole_pixels(document) : Node();
    const std::vector<Node> data = elements_named(pixels, "TiffData");
    const Plane sizes = sizes_of(pixels, samples);
    const std::int64_t planes = sizes[0] * sizes[1] * sizes[2];
    const std::string_view order = pixels.attribute("DimensionOrder").value();
    if (data.empty() || planes > 1'000'000 || order.size() != 5 ||
        (order.back() != 'T' && sizes[2] > 1))
        return "";
    // The planes must lie in their plain order, as one element is to stand for all.
    for (const Run& run : runs_of(document.document_element(), {.samples = samples})) {
        std::int64_t place = 0;
        for (auto axis = order.rbegin(); axis != order.rend(); ++axis)
            if (const std::size_t i = axes.find(*axis); i != axes.npos)
                place = place * sizes[i] + number(run.data, std::string("First") + *axis);
        if (place != run.first_page)
            return "";
    }
    std::string inner(order);
    std::erase(inner, 'T');
    set(pixels, "DimensionOrder", inner + 'T');
    set(pixels, "SizeT", std::to_string(sizes[2] * files));
    for (std::size_t i = 1; i < data.size(); ++i)
        detach(data[i]);
    begin_at_first_page(data[0], planes * files);
    return xml_text(document);
}

} // namespace clfilter
