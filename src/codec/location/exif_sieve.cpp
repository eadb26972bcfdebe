#include "base/utf8.hpp"
#include "codec/exif.hpp"
#include "codec/location/sieves.hpp"

#include <algorithm>

namespace clfilter {
namespace {

using namespace std::string_view_literals;

struct ExifTags {
    int first;
    int last;
    Holds holds = Holds::fact;
};

constexpr int user_comment = 37510;
constexpr int first_windows_text = 40091;
constexpr int last_windows_text = 40095;

/// By CIPA DC-008 and TIFF/EP. Air pressure and water depth are left out, as they give an altitude.
constexpr auto placeless_tags = std::to_array<ExifTags>({
    {11, 11},                   // The program that edited it last.
    {256, 258},                 // Size and depth.
    {262, 262},                 // Colour model.
    {269, 270, Holds::caption}, // Document name and description.
    {271, 272},                 // Make and model.
    {274, 274},                 // Orientation.
    {277, 277},
    {282, 283}, // Resolution.
    {285, 285, Holds::caption},
    {296, 296},
    {301, 301},     // Transfer curve.
    {305, 306},     // Software and date.
    {315, 316},     // Artist and computer.
    {318, 319},     // White point and primaries.
    {529, 532},     // YCbCr.
    {18246, 18246}, // Windows' rating.
    {18249, 18249},
    {33432, 33434}, // Copyright and exposure.
    {33437, 33437},
    {34850, 34850},
    {34852, 34852},
    {34855, 34856},
    {34864, 34869}, // Sensitivity.
    {36864, 36864}, // Version.
    {36867, 36868}, // Dates.
    {36880, 36882},
    {37121, 37122},
    {37377, 37386}, // More of the exposure.
    {37396, 37396}, // The subject's area in the picture.
    {user_comment, user_comment, Holds::caption},
    {37520, 37522}, // Fractions of seconds.
    {37888, 37889}, // Temperature and humidity.
    {37892, 37893},
    {first_windows_text, 40092, Holds::caption},
    {40093, 40093, Holds::credit},
    {40094, last_windows_text, Holds::caption},
    {40960, 40963}, // Colour space and size.
    {41483, 41484},
    {41486, 41488}, // The sensor's resolution.
    {41492, 41493},
    {41495, 41495},
    {41728, 41730},
    {41985, 41994}, // The camera's modes.
    {41996, 41996},
    {42016, 42016}, // The picture's identifier.
    {42032, 42037}, // Owner, body and lens.
    {42038, 42038, Holds::caption},
    {42039, 42044}, // Photographer, editor and programs.
    {42080, 42082},
    {42240, 42240}, // Gamma.
    {50713, 50714}, // A sensor's black and white.
    {50717, 50717},
});

std::string caption_in(const Field& field, Endian order) {
    constexpr std::size_t encoding_name = 8;
    const bool is_windows = field.tag >= first_windows_text && field.tag <= last_windows_text;
    if (is_windows)
        return unmarked_text("\xFF\xFE" + field.value);
    if (field.tag != user_comment || !field.value.starts_with("UNICODE\0"sv))
        return field.value;
    // Programs disagree on the byte order. With the NULs gone, Latin text reads the same in both.
    const std::string wide = field.value.substr(encoding_name);
    return unmarked_text((order == Endian::big ? "\xFE\xFF" : "\xFF\xFE") + wide) + ' ' +
           unmarked_text((order == Endian::big ? "\xFF\xFE" : "\xFE\xFF") + wide);
}

/// Of Apple's note, what pairs a Live Photo with its video, and the two numbers that say how bright
/// a gain map may make the picture. Other makers' notes are not looked into.
bool sieve_makers_note(Field& note) {
    constexpr auto heading = "Apple iOS\0\0\1MM"sv;
    constexpr std::array kept{17, 33, 48};
    if (!note.value.starts_with(heading))
        return false;
    const std::string as_block = note.value.replace(0, 4, "MM\0*"sv);
    std::vector<Field> fields = DirectoryReader::over(as_block).read(heading.size()).fields;
    std::erase_if(fields, [&](const Field& field) {
        return std::ranges::count(kept, field.tag) == 0 || field.value.size() > 40;
    });
    note.value = std::string(heading) + directory_bytes(fields, heading.size(), false, Endian::big);
    note.count = note.value.size();
    note.type = Field::undefined;
    return !fields.empty();
}

bool sieve_fields(std::vector<Field>& fields, Endian order, const Places& places);

bool sieve_field(Field& field, Endian order, const Places& places) {
    if (field.tag == tag::exif_directory)
        return sieve_fields(field.children, order, places);
    if (field.tag == tag::interoperability_directory) {
        // The rules that the file follows, and their version.
        std::erase_if(field.children,
                      [](const Field& child) { return child.tag > 2 || child.value.size() > 4; });
        return !field.children.empty();
    }
    if (field.tag == tag::makers_note)
        return sieve_makers_note(field);
    const auto* const known = std::ranges::find_if(placeless_tags, [&](const ExifTags& tags) {
        return tags.first <= field.tag && field.tag <= tags.last;
    });
    if (known == placeless_tags.end())
        return false;
    const Holds least = field.type == Field::ascii ? Holds::credit : Holds::fact;
    return places.allow(std::max(known->holds, least), caption_in(field, order));
}

/// False if none is left.
bool sieve_fields(std::vector<Field>& fields, Endian order, const Places& places) {
    std::vector<Field> kept;
    std::ranges::stable_sort(fields, {}, &Field::tag);
    for (Field& field : fields)
        if ((kept.empty() || kept.back().tag != field.tag) && sieve_field(field, order, places))
            kept.push_back(std::move(field));
    fields = std::move(kept);
    return !fields.empty();
}

} // namespace

void note_exif_places(std::string_view block, Places& places) {
    constexpr int xmp = 700;
    constexpr int iptc = 33723;
    const Directory first = first_directory(block);
    if (const Field* packet = first.find(xmp))
        note_xmp_places(packet->value, places);
    if (const Field* records = first.find(iptc))
        note_iptc_places(records->value, places);
    const Directory details = first.below(tag::exif_directory);
    if (const Field* note = details.find(tag::makers_note))
        places.note_unknown(note->value);
}

void sieve_exif(std::string& block, const Places& places) {
    Directory first = first_directory(block);
    block = sieve_fields(first.fields, first.order, places) ? exif_block(first.fields, first.order)
                                                            : "";
}

} // namespace clfilter
