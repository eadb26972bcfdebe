#include "codec/tiff/page_fields.hpp"

#include "base/sizes.hpp"
#include "codec/maker_note.hpp"
#include "codec/tiff/imagej_items.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/tiff_tags/values.hpp"
#include "image/convert.hpp"

#include <tiffio.h>

#include <algorithm>
#include <cmath>

namespace clfilter {

std::vector<Field> metadata_fields(const Metadata& metadata, Endian order) {
    std::vector<Field> fields;
    const auto add = [&](int tag, const TiffValue& value) {
        if (value.count > 0)
            fields.push_back({tag, value.type, value.count, value.bytes});
    };
    auto exif = DirectoryReader::over(metadata.exif);
    for (const Field& field : exif.read(exif.first()).fields)
        if (use_of_tag(field.tag) == TagUse::exif &&
            std::ranges::count(fields, field.tag, &Field::tag) == 0)
            fields.push_back(field);
    for (const std::string& text : metadata.tiff.descriptions)
        add(tag::description, text_value(text));
    for (const auto& [tag, value] : metadata.tiff.values)
        if (use_of_tag(tag) != TagUse::range)
            add(tag, value);
    if (!metadata.tiff.imagej.empty())
        for (Field& field : imagej_fields(metadata.tiff.imagej, order))
            fields.push_back(std::move(field));
    add(TIFFTAG_ICCPROFILE, {TIFF_UNDEFINED, metadata.icc.size(), metadata.icc});
    add(TIFFTAG_XMLPACKET, {TIFF_BYTE, metadata.xmp.size(), metadata.xmp});
    // By custom IPTC counts as 32-bit words, whose bytes must then not be swapped.
    std::string iptc = metadata.iptc;
    iptc.resize(round_up<std::size_t>(iptc.size(), 4));
    add(TIFFTAG_RICHTIFFIPTC, order == Endian::little
                                  ? TiffValue{TIFF_LONG, iptc.size() / 4, iptc}
                                  : TiffValue{TIFF_UNDEFINED, iptc.size(), iptc});
    return fields;
}

PageFields::PageFields(const Page& page, int number)
    : number_(page.number), fields_(metadata_fields(page.metadata, Endian::little)),
      lowest_(page.samples(), HUGE_VAL), highest_(page.samples(), -HUGE_VAL) {
    const Metadata& metadata = page.metadata;
    for (const auto& [tag, value] : metadata.tiff.values)
        if (use_of_tag(tag) == TagUse::range)
            ranges_[tag] = value;
    if (page.count > 1 && page.count <= 0xFFFF && !metadata.tiff.values.contains(tag::page_number))
        add(tag::page_number, short_value({number, page.count}));
    add_resolution(metadata);
}

void PageFields::add(int tag, const TiffValue& value) {
    fields_.push_back({tag, value.type, value.count, value.bytes});
}

void PageFields::add_resolution(const Metadata& metadata) {
    const auto set = [&](double x, double y, int unit) {
        add(tag::x_resolution, rational_value(x));
        add(tag::y_resolution, rational_value(y));
        add(tag::resolution_unit, short_value({unit}));
    };
    const auto& density = metadata.density;
    if (metadata.tiff.resolution && metadata.tiff.unitless)
        set(metadata.tiff.resolution->x, metadata.tiff.resolution->y, RESUNIT_NONE);
    else if (density && density->per_inch && density->metric)
        set(density->x / 2.54, density->y / 2.54, RESUNIT_CENTIMETER);
    else if (density)
        set(density->x, density->y, density->per_inch ? RESUNIT_INCH : RESUNIT_NONE);
}

void PageFields::measure(ConstRows rows) {
    if (ranges_.empty())
        return;
    const std::size_t count = rows.row_bytes / size_of(number_);
    Image row({static_cast<int>(count), 1, {1, sample_for(number_)}});
    std::vector<double> samples;
    for (int y = 0; y < rows.count; ++y) {
        read_numbers({rows[y].data(), size_of(number_)}, number_, count,
                     {row.bytes().data(), row.bytes().size() / count});
        widen_samples(row, samples);
        for (std::size_t at = 0; at < count; at += lowest_.size()) {
            for (std::size_t c = 0; c < lowest_.size(); ++c) {
                lowest_[c] = std::min(lowest_[c], samples[at + c]);
                highest_[c] = std::max(highest_[c], samples[at + c]);
            }
        }
    }
}

/// A range that was read stays, unless the new pixels go beyond it.
void PageFields::add_ranges() {
    const bool are_shorts = sample_for(number_) != Sample::f32;
    for (const auto& [tag, value] : ranges_) {
        const bool lower = tag == tag::min_sample || tag == tag::typed_min_sample;
        const bool is_typed = tag != tag::min_sample && tag != tag::max_sample;
        const std::vector<double> old = numbers_in(value);
        std::vector<double> bounds = lower ? lowest_ : highest_;
        for (std::size_t c = 0; c < bounds.size() && !old.empty(); ++c)
            if (const double given = old[std::min(c, old.size() - 1)];
                fits(given, number_) && (lower ? given < bounds[c] : given > bounds[c]))
                bounds[c] = given;
        // libtiff passes over the older two tags unless all channels agree.
        if (!is_typed)
            bounds.assign(bounds.size(),
                          lower ? std::ranges::min(bounds) : std::ranges::max(bounds));
        if (are_shorts)
            add(tag, short_value({bounds.begin(), bounds.end()}));
        else if (is_typed)
            add(tag, double_value(bounds));
    }
}

void PageFields::add_to_directory(AtomicFile& file, std::uint64_t offset, bool big_tiff) {
    add_ranges();
    if (fields_.empty())
        return;
    DirectoryReader reader([&](std::uint64_t at, std::uint64_t size) {
        std::string bytes(size, '\0');
        bytes.resize(file.read_at(at, bytes.data(), size));
        return bytes;
    });
    Directory directory = reader.read(offset);
    if (!directory.find(TIFFTAG_STRIPOFFSETS) || !directory.find(TIFFTAG_STRIPBYTECOUNTS))
        file.fail("the TIFF has too many strips");
    for (Field& field : directory.fields)
        fields_.push_back(std::move(field));
    std::ranges::stable_sort(fields_, {}, &Field::tag);
    std::string bytes = directory_bytes(fields_, offset, big_tiff);
    relocate_maker_note(fields_, bytes, offset);
    if (!big_tiff && offset + bytes.size() > 0xFFFF'FFFF)
        file.fail("its later pages are so much larger than the first that it passes 4 GiB");
    file.write_at(offset, bytes);
}

} // namespace clfilter
