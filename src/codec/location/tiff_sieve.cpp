#include "base/text.hpp"
#include "codec/location/sieves.hpp"
#include "codec/metadata_size.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/tiff_tags/descriptions.hpp"
#include "codec/tiff_tags/values.hpp"
#include "codec/tiff_tags/xml.hpp"

namespace clfilter {
namespace {

/// For the notes that an instrument or a program leaves, as names with values.
bool may_tell_place(std::string_view notes, const Places& places) {
    return may_name_place(notes) || places.are_told_by(notes);
}

bool is_gdal_item_placeless(pugi::xml_node item, const Places& places) {
    const auto is_any = [&](const char* attribute, std::initializer_list<std::string_view> words) {
        return is_among(lower_case(item.attribute(attribute).value()), words);
    };
    return is_any("role", {"scale", "offset", "unittype", "colorinterp"}) ||
           is_any("name", {"scale_factor", "add_offset", "units", "_fillvalue", "wavelength",
                           "wavelength_units", "central_wavelength_um", "fwhm_um"}) ||
           (is_any("role", {"description"}) && !places.are_told_by(item.text().get()));
}

/// GDAL's metadata, with only the items that say what the samples measure.
std::string gdal_sample_items(const std::string& text, const Places& places) {
    pugi::xml_document given;
    pugi::xml_document kept;
    pugi::xml_node root = kept.append_child("GDALMetadata");
    if (parse_xml(given, text.c_str()))
        for (const pugi::xml_node item : elements_named(given, "Item"))
            if (is_gdal_item_placeless(item, places))
                root.append_copy(item);
    return root.first_child().empty() ? "" : xml_text(kept);
}

std::string sieved_imagej(std::string_view text) {
    std::string kept;
    for (const std::string_view line : split(text, '\n'))
        if (!line.empty() && !may_name_place(line))
            kept.append(line).push_back('\n');
    return kept;
}

/// OME's schema has no place on earth, but its annotations and descriptions take anything.
std::string sieved_ome(const std::string& text, const Places& places) {
    pugi::xml_document document;
    if (!parse_xml(document, text))
        return "";
    bool is_edited = false;
    for (const char* name : {"StructuredAnnotations", "AnnotationRef"})
        for (const pugi::xml_node element : elements_named(document, name))
            is_edited |= detach(element);
    for (const pugi::xml_node element : elements_named(document, "Description"))
        if (may_tell_place(element.text().get(), places))
            is_edited |= detach(element);
    for (const pugi::xpath_node& name : document.select_nodes("//@Name"))
        if (places.are_told_by(name.attribute().value()))
            is_edited |= name.parent().remove_attribute(name.attribute());
    return is_edited ? xml_text(document) : text;
}

std::string sieved_description(const std::string& text, const Places& places) {
    switch (description_kind(text)) {
    case Description::imagej:
        return sieved_imagej(text);
    case Description::ome:
        return sieved_ome(text, places);
    case Description::shape:
        return shape_has_notes(text) && may_tell_place(text, places) ? "" : text;
    default:
        return "";
    }
}

/// Labels and notes are UTF-16. The other kinds are numbers: ranges, colour tables and outlines.
bool tells_place(const ImageJItem& item, const Places& places) {
    std::string text = item.bytes;
    std::erase(text, '\0');
    return item.kind == "labl" ? places.are_told_by(text)
                               : item.kind == "info" || item.kind == "prop";
}

} // namespace

void sieve_tiff_tags(Metadata& metadata, const Places& places) {
    TiffTags& tags = metadata.tiff;
    const auto gdal = tags.values.find(tag::gdal_metadata);
    const std::string items =
        gdal == tags.values.end() ? "" : gdal_sample_items(gdal->second.bytes, places);
    std::erase_if(tags.values, [](const auto& field) {
        const TagUse use = use_of_tag(field.first);
        return use != TagUse::place && use != TagUse::range && use != TagUse::curve &&
               use != TagUse::chromaticity && field.first != tag::gdal_no_data;
    });
    if (!items.empty())
        tags.values[tag::gdal_metadata] = text_value(items);

    for (std::string& text : tags.descriptions) {
        text = sieved_description(text, places);
        if (text.empty())
            add_loss(metadata, {Loss::Kind::metadata, "the description, which may hold a place"});
    }
    std::erase(tags.descriptions, "");
    std::erase_if(tags.imagej, [&](const ImageJItem& item) { return tells_place(item, places); });
}

} // namespace clfilter
