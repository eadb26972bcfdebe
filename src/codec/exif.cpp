#include "codec/exif.hpp"

#include "codec/density.hpp"
#include "codec/maker_note.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/xmp/xmp.hpp"
#include "image/colour/colour_space.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace clfilter {
namespace {

constexpr int inches = 2;
constexpr int centimetres = 3;

double fraction(const Field* field) {
    return field ? field->real() : 0;
}

std::string_view without_prefix(std::string_view block) {
    return block.substr(block.starts_with(exif_prefix) ? exif_prefix.size() : 0);
}

bool tells_of_storage(int number) {
    constexpr auto tags = std::to_array({256, 257, 258, 259, 262, 274, 277, 282, 283, 284, 296, 305,
                                         531, 36864, 37121, 40960, 40961, 40962, 40963});
    return std::ranges::count(tags, number) != 0 || number == tag::exif_directory ||
           number == tag::interoperability_directory;
}

/// Those of the first directory and of EXIF's own, less what only tells how pixels were stored.
std::set<int> content_tags(std::string_view block) {
    std::set<int> tags;
    for (const Field& field : first_directory(without_prefix(block)).fields) {
        tags.insert(field.tag);
        if (field.tag == tag::exif_directory)
            for (const Field& child : field.children)
                tags.insert(child.tag);
    }
    std::erase_if(tags, tells_of_storage);
    return tags;
}

void add_value_sizes(const std::vector<Field>& fields, std::vector<std::size_t>& sizes) {
    for (const Field& field : fields) {
        sizes.push_back(field.value.size());
        add_value_sizes(field.children, sizes);
    }
}

void erase_values_from(std::size_t size, std::vector<Field>& fields) {
    std::vector<Field> kept;
    for (Field& field : fields) {
        const bool is_directory = !field.children.empty();
        erase_values_from(size, field.children);
        if (is_directory ? !field.children.empty() : field.value.size() < size)
            kept.push_back(std::move(field));
    }
    fields = std::move(kept);
}

bool has_adobe_primaries(const Directory& directory) {
    const Field* primaries = directory.find(tag::primaries);
    for (std::size_t i = 0; primaries && i < 6; ++i)
        if (std::abs(primaries->real(i) - adobe_rgb.chromaticities.at(i + 2)) > 0.005)
            return false;
    return primaries != nullptr;
}

} // namespace

void take_exif(Metadata& metadata, std::string_view block) {
    block = without_prefix(block);
    const Directory first = first_directory(block);
    if (!first.find(tag::orientation))
        metadata.orientation = xmp_orientation(metadata.xmp);
    take_geometry(metadata, first);
    if (first.offset != 0)
        metadata.exif = block;
    else if (block.find_first_not_of('\0') != std::string_view::npos)
        metadata.losses.push_back({Loss::Kind::metadata, "the EXIF data, which cannot be parsed"});
}

void take_geometry(Metadata& metadata, const Directory& directory) {
    const Field* orientation = directory.find(tag::orientation);
    if (orientation && orientation->number() >= 1 && orientation->number() <= 8)
        metadata.orientation = static_cast<int>(orientation->number());

    const Field* unit_field = directory.find(tag::resolution_unit);
    const std::uint64_t unit = unit_field ? unit_field->number() : inches;
    const double scale = unit == centimetres ? centimetres_an_inch : 1;
    const Density density{fraction(directory.find(tag::x_resolution)) * scale,
                          fraction(directory.find(tag::y_resolution)) * scale,
                          unit == inches || unit == centimetres, unit == centimetres};
    if (!metadata.density && density.x > 0 && density.y > 0 &&
        (density.per_inch || density.x != density.y))
        metadata.density = density;
}

std::optional<Density> exif_density(std::string_view block) {
    Metadata metadata;
    take_geometry(metadata, first_directory(block));
    return metadata.density;
}

bool exif_has_content(std::string_view block) {
    return !content_tags(block).empty();
}

bool exif_covers(std::string_view block, std::string_view other) {
    return std::ranges::includes(content_tags(block), content_tags(other));
}

std::string exif_block(const std::vector<Field>& fields, Endian order) {
    const std::string header = (order == Endian::big ? "MM" : "II") + number_bytes(42, 2, order) +
                               number_bytes(8, 4, order);
    std::string block = header + directory_bytes(fields, header.size(), false, order);
    relocate_maker_note(fields, block, 0);
    return block;
}

bool shrink_exif(std::string& block, std::size_t room) {
    Directory first = first_directory(block);
    const std::string whole = exif_block(first.fields, first.order);
    const std::size_t excess = whole.size() - std::min(whole.size(), room);
    // The values of this size and above make up for the excess.
    std::vector<std::size_t> sizes;
    add_value_sizes(first.fields, sizes);
    std::ranges::sort(sizes, std::greater());
    std::size_t too_large = SIZE_MAX;
    for (std::size_t i = 0, saved = 0; i < sizes.size() && saved < excess; ++i)
        saved += too_large = sizes[i];
    erase_values_from(too_large, first.fields);
    block = first.fields.empty() ? "" : exif_block(first.fields, first.order);
    if (block.size() > room)
        block.clear();
    return excess == 0;
}

void take_exif_colour_space(Metadata& metadata, bool states_srgb) {
    constexpr int rules = 1;
    constexpr std::uint64_t sony_adobe_rgb = 2;
    constexpr std::uint64_t uncalibrated = 0xFFFF;
    if (!metadata.icc.empty() || metadata.exif.empty())
        return;
    const Directory first = first_directory(metadata.exif);
    const Directory details = first.below(tag::exif_directory);
    const Directory interoperability = details.below(tag::interoperability_directory);
    const Field* space = details.find(tag::colour_space);
    const Field* index = interoperability.find(rules);
    const bool is_option_file =
        index ? index->value.starts_with("R03") : has_adobe_primaries(first);
    if (!space ||
        (space->number() != sony_adobe_rgb && (space->number() != uncalibrated || !is_option_file)))
        return;
    if (states_srgb || !ColourTagging::of(metadata).empty())
        set_exif_colour_space(metadata.exif, states_srgb);
    else
        metadata.icc = adobe_rgb_tagging().icc;
}

std::vector<Field> density_fields(const Density& density) {
    const auto rational = [&](int tag, double value) {
        return Field{
            tag, Field::rational, 1,
            rational_bytes(density.metric ? value / centimetres_an_inch : value, Endian::little)};
    };
    const int length_unit = density.metric ? centimetres : inches;
    return {rational(tag::x_resolution, density.x),
            rational(tag::y_resolution, density.y),
            {tag::resolution_unit, Field::uint16, 1,
             number_bytes(density.per_inch ? length_unit : 1, 2, Endian::little)}};
}

bool has_makers_note(std::string_view exif) {
    return first_directory(exif).below(tag::exif_directory).find(tag::makers_note) != nullptr;
}

} // namespace clfilter
