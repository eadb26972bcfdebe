#include "codec/tiff/metadata.hpp"

#include "base/sizes.hpp"
#include "codec/exif.hpp"
#include "codec/foreign.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Whether a field of the first directory is text that describes the picture.
bool is_caption(const Field& field) {
    constexpr std::array tags{TIFFTAG_DOCUMENTNAME, TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,
                              TIFFTAG_MODEL,        TIFFTAG_PAGENAME,         TIFFTAG_SOFTWARE,
                              TIFFTAG_DATETIME,     TIFFTAG_ARTIST,           TIFFTAG_HOSTCOMPUTER,
                              TIFFTAG_COPYRIGHT};
    return field.type == Field::ascii && std::count(tags.begin(), tags.end(), field.tag) != 0;
}

bool is_exif_directory(const Field& field) {
    return field.tag == tag::exif_directory || field.tag == tag::gps_directory;
}

bool holds_sensor_data(const Directory& directory) {
    constexpr std::uint64_t linear_raw = 34892;
    const Field* kind = directory.find(TIFFTAG_PHOTOMETRIC);
    return kind && (kind->number() == PHOTOMETRIC_CFA || kind->number() == linear_raw);
}

void refuse_raw(const InputFile& file, DirectoryReader& reader, const Directory& page) {
    constexpr std::uint64_t most_looked_at = 16;
    if (page.find(TIFFTAG_DNGVERSION))
        refuse_format(file, "DNG camera RAW");
    bool raw = holds_sensor_data(page);
    if (const Field* others = page.find(TIFFTAG_SUBIFD))
        for (std::size_t i = 0; i < std::min(others->count, most_looked_at); ++i)
            raw |= holds_sensor_data(reader.read(others->number(i)));
    if (raw)
        refuse_format(file, "camera RAW (such as NEF, ARW or PEF)");
}

} // namespace

Metadata read_tiff_metadata(InputFile& file, std::uint64_t offset) {
    DirectoryReader reader(
        [&](std::uint64_t at, std::uint64_t size) { return file.bytes_at(at, size); });
    const Directory page = reader.read(offset == 0 ? reader.first() : offset);
    refuse_raw(file, reader, page);
    const auto value = [&](int tag) { return page.find(tag) ? page.find(tag)->value : ""; };
    Metadata metadata{.icc = value(TIFFTAG_ICCPROFILE), .xmp = value(TIFFTAG_XMLPACKET)};
    if (const Field* iptc = page.find(TIFFTAG_RICHTIFFIPTC)) {
        // These are bytes, though many programs call them 32-bit numbers.
        metadata.iptc = file.bytes_at(iptc->position, iptc->value.size());
    }
    take_geometry(metadata, page);

    std::vector<Field> fields;
    std::copy_if(page.fields.begin(), page.fields.end(), std::back_inserter(fields),
                 [](const Field& field) { return is_caption(field) || is_exif_directory(field); });
    if (fields.empty())
        return metadata;
    if (metadata.density)
        for (const Field& field : density_fields(*metadata.density))
            fields.push_back(field);
    std::sort(fields.begin(), fields.end(),
              [](const Field& a, const Field& b) { return a.tag < b.tag; });
    metadata.exif = exif_block(fields);
    return metadata;
}

void write_tiff_metadata(TiffHandle& tiff, AtomicFile& file, const Metadata& metadata) {
    const auto set_bytes = [&](std::uint32_t tag, std::string bytes) {
        // Versions of libtiff differ in whether they count IPTC in bytes or in words.
        const std::size_t unit =
            TIFFDataWidth(TIFFFieldDataType(TIFFFieldWithTag(tiff.get(), tag)));
        bytes.resize(round_up(bytes.size(), unit));
        if (!bytes.empty())
            tiff.set(tag, static_cast<std::uint32_t>(bytes.size() / unit), bytes.data());
    };
    set_bytes(TIFFTAG_ICCPROFILE, metadata.icc);
    set_bytes(TIFFTAG_XMLPACKET, metadata.xmp);
    set_bytes(TIFFTAG_RICHTIFFIPTC, metadata.iptc);
    if (const auto& density = metadata.density) {
        tiff.set(TIFFTAG_XRESOLUTION, density->x);
        tiff.set(TIFFTAG_YRESOLUTION, density->y);
        tiff.set(TIFFTAG_RESOLUTIONUNIT, density->per_inch ? RESUNIT_INCH : RESUNIT_NONE);
    }
    auto reader = DirectoryReader::over(metadata.exif);
    for (const Field& field : reader.read(reader.first()).fields) {
        if (is_caption(field)) {
            tiff.set(field.tag, field.value.c_str());
        } else if (is_exif_directory(field)) {
            // libtiff would write only the fields that it knows. It appends all that it writes, so
            // it leaves these bytes alone.
            const std::uint64_t offset = round_up<std::uint64_t>(file.size(), 2);
            file.write_at(offset,
                          directory_bytes(field.children, offset, TIFFIsBigTIFF(tiff.get()) != 0));
            tiff.set(field.tag, offset);
        }
    }
}

} // namespace clfilter
