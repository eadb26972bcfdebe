#include "codec/tiff/metadata.hpp"

#include "base/sizes.hpp"
#include "codec/exif.hpp"
#include "codec/photoshop.hpp"
#include "codec/tiff/imagej_items.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/tiff_tags/descriptions.hpp"
#include "codec/tiff_tags/values.hpp"

#include <tiffio.h>

#include <algorithm>
#include <set>

namespace clfilter {
namespace {

constexpr std::uint64_t most_carried_bytes = 64 * mebibyte;
/// Readers of an EXIF block stop at 16 MiB.
constexpr std::uint64_t most_exif_bytes = 4 * mebibyte;

class PageReader {
public:
    PageReader(const TiffStructure& structure, std::uint64_t offset, Metadata& metadata)
        : structure_(structure), directory_(structure.directory(offset).value()),
          metadata_(metadata) {}

    /// Without `describes`, what tells of the whole stack is left to another of its planes.
    void read(bool describes = true) {
        std::erase_if(directory_.entries, [&](const TiffEntry& entry) {
            return !describes && (entry.tag == tag::description || entry.tag == tag::imagej_items);
        });
        std::set<int> seen;
        for (const TiffEntry& entry : directory_.entries) {
            const TagUse use = use_of_tag(entry.tag);
            const bool repeated = !seen.insert(entry.tag).second && entry.tag != tag::description;
            if (use == TagUse::layout || entry.count == 0 || (repeated && repeats_value(entry)))
                continue;
            if (use == TagUse::lost)
                lose(tag_name(entry.tag), Loss::Kind::content);
            else if (repeated)
                lose("a second " + tag_name(entry.tag));
            else if (entry.size == 0)
                lose(tag_name(entry.tag) + ", which cannot be read");
            else if (entry.size > allowance_)
                lose(tag_name(entry.tag) + ", which is too large", Loss::Kind::content);
            else
                take(entry, use);
        }
        take_resolution();
        take_photoshop_resources();
        take_exif_fields();
    }

private:
    void lose(std::string what, Loss::Kind kind = Loss::Kind::metadata) {
        metadata_.losses.push_back({kind, std::move(what)});
    }

    [[nodiscard]] bool repeats_value(const TiffEntry& entry) const {
        const TiffEntry* first = directory_.find(entry.tag);
        return first->size == entry.size && entry.size < kibibyte &&
               structure_.text(first, kibibyte) == structure_.text(&entry, kibibyte);
    }

    void take(const TiffEntry& entry, TagUse use) {
        allowance_ -= entry.size;
        if (use == TagUse::common) {
            take_common(entry);
        } else if (entry.tag == tag::description) {
            take_description(entry);
        } else if (entry.tag == tag::exif_directory || entry.tag == tag::gps_directory) {
            take_exif_directory(entry);
        } else if (entry.type >= TIFF_LONG8) {
            lose(tag_name(entry.tag)); // Only a BigTIFF has this type.
        } else if (use == TagUse::exif) {
            add_to_exif(structure_.field(entry));
        } else if (entry.tag != tag::colour_map ||
                   structure_.number(directory_, TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_PALETTE) {
            metadata_.tiff.values[entry.tag] = {entry.type, entry.count,
                                                structure_.field(entry).value};
        }
    }

    void take_common(const TiffEntry& entry) {
        // IPTC and Photoshop's resources are bytes, though many programs call them 32-bit numbers.
        const auto bytes = [&] { return structure_.file().bytes_at(entry.position, entry.size); };
        switch (entry.tag) {
        case TIFFTAG_ICCPROFILE:
            metadata_.icc = bytes();
            break;
        case TIFFTAG_XMLPACKET:
            metadata_.xmp = bytes();
            break;
        case TIFFTAG_RICHTIFFIPTC:
            metadata_.iptc = bytes();
            break;
        case TIFFTAG_PHOTOSHOP:
            photoshop_ = bytes();
            break;
        case tag::imagej_items:
            if (auto items = read_imagej_items(structure_, directory_))
                metadata_.tiff.imagej = std::move(*items);
            else
                lose("ImageJ's labels, colour tables and overlays");
            break;
        case tag::imagej_sizes:
            break;
        default:
            geometry_.fields.push_back(structure_.field(entry));
        }
    }

    void take_description(const TiffEntry& entry) {
        std::string text = structure_.text(&entry, entry.size);
        if (description_kind(text) != Description::plain)
            metadata_.tiff.descriptions.push_back(std::move(text));
        else if (!exif_.find(tag::description))
            add_to_exif(structure_.field(entry));
        else if (!text.empty())
            lose("a second description");
    }

    void add_to_exif(Field field) {
        if (field.value.size() > exif_allowance_) {
            lose(tag_name(field.tag) + ", which is too large");
            return;
        }
        exif_allowance_ -= field.value.size();
        exif_.fields.push_back(std::move(field));
    }

    void take_exif_directory(const TiffEntry& entry) {
        const std::uint64_t offset = structure_.number(directory_, entry.tag);
        // Programs that copy a file's tags often leave this one pointing at nothing.
        const auto listed = structure_.directory(offset);
        if (!listed)
            return;
        DirectoryReader reader([&](std::uint64_t at, std::uint64_t size) {
            if (size > exif_allowance_)
                return std::string();
            exif_allowance_ -= size;
            return structure_.file().bytes_at(at, size);
        });
        Field field{.tag = entry.tag, .children = reader.read(offset, 1).fields};
        const auto filled = std::ranges::count_if(listed->entries, [](const TiffEntry& child) {
            return child.size > 0 && child.tag != tag::interoperability_directory;
        });
        if (filled > std::ssize(field.children))
            lose("some EXIF fields, which are too large");
        if (!field.children.empty())
            exif_.fields.push_back(std::move(field));
    }

    void take_resolution() {
        take_geometry(metadata_, geometry_);
        const auto along = [&](int axis) {
            const Field* field = geometry_.find(axis);
            return field ? numbers_in({field->type, field->count, field->value}).at(0) : 0;
        };
        const Point resolution{along(tag::x_resolution), along(tag::y_resolution)};
        if (!std::isnormal(resolution.x * resolution.y) || resolution.x < 0 || resolution.y < 0)
            return;
        const std::uint64_t unit =
            structure_.number(directory_, tag::resolution_unit, RESUNIT_INCH);
        metadata_.tiff.resolution = resolution;
        metadata_.tiff.unitless = unit != RESUNIT_INCH && unit != RESUNIT_CENTIMETER;
    }

    void take_photoshop_resources() {
        // They repeat the IPTC tag, without its padding.
        const std::string tagged = std::exchange(metadata_.iptc, "");
        take_photoshop(metadata_, photoshop_);
        if (tagged.starts_with(metadata_.iptc))
            metadata_.iptc = tagged;
        else if (!tagged.empty() && !metadata_.iptc.starts_with(tagged))
            metadata_.iptc += tagged;
    }

    void take_exif_fields() {
        if (exif_.fields.empty())
            return;
        if (metadata_.density)
            for (const Field& field : density_fields(*metadata_.density))
                exif_.fields.push_back(field);
        std::ranges::sort(exif_.fields, {}, &Field::tag);
        metadata_.exif = exif_block(exif_.fields);
        if (const auto model = structure_.number(directory_, TIFFTAG_PHOTOMETRIC);
            model == PHOTOMETRIC_RGB || model == PHOTOMETRIC_YCBCR)
            take_exif_colour_space(metadata_);
    }

    const TiffStructure& structure_;
    TiffDirectory directory_;
    Metadata& metadata_;
    std::string photoshop_;
    Directory geometry_;
    Directory exif_;
    std::uint64_t allowance_ = most_carried_bytes;
    std::uint64_t exif_allowance_ = most_exif_bytes;
};

/// The first page of a stack has the description of all.
void find_description(const TiffStructure& structure, const TiffContents& contents,
                      const TiffTags& tags, StackDescription& stack) {
    constexpr std::uint64_t enough_to_tell = 64 * kibibyte;
    if (tags.page <= stack.page)
        stack = {};
    for (int page = tags.page - 1; page >= stack.pages_searched; --page) {
        const TiffPage& earlier = contents.pages[page];
        if (earlier.plane > 0)
            continue;
        const TiffDirectory directory = structure.directory(earlier.directory).value();
        const Description kind =
            description_kind(structure.text(directory.find(tag::description), enough_to_tell));
        if (page > 0 && kind != Description::shape) // Only tifffile begins a new stack in mid-file.
            continue;
        Metadata first;
        PageReader(structure, earlier.directory, first).read();
        std::erase_if(first.tiff.descriptions, [](const std::string& text) {
            return description_kind(text) == Description::instrument;
        });
        stack.page = page;
        stack.descriptions = std::move(first.tiff.descriptions);
        stack.imagej = std::move(first.tiff.imagej);
        break;
    }
    stack.pages_searched = std::max(stack.pages_searched, tags.page);
}

} // namespace

Metadata read_tiff_metadata(const TiffStructure& structure, const TiffContents& contents, int page,
                            const ReadOptions& options, StackDescription& stack) {
    const bool stands_alone = options.page > 0 || options.pages_apart;
    Metadata metadata;
    const TiffPage& place = contents.pages[page];
    PageReader(structure, place.directory, metadata).read(place.plane == 0 || stands_alone);
    TiffTags& tags = metadata.tiff;
    tags.page = page;
    tags.pages = static_cast<int>(contents.pages.size());
    tags.extracted = stands_alone && tags.pages > 1;
    if (place.planes > 1)
        tags.values.erase(tag::page_number);
    const TiffDirectory own = structure.directory(place.directory).value();
    const bool may_be_misread = structure.number(own, TIFFTAG_SAMPLESPERPIXEL) > 1 ||
                                structure.number(own, TIFFTAG_BITSPERSAMPLE, 1) == 1;
    const bool inherits =
        page > 0 && tags.descriptions.empty() && (tags.extracted || may_be_misread);
    if (inherits)
        find_description(structure, contents, tags, stack);
    if (inherits && tags.extracted) {
        tags.descriptions = stack.descriptions;
        tags.imagej = stack.imagej;
    }
    for (const std::string& text : inherits ? stack.descriptions : tags.descriptions)
        if (description_kind(text) == Description::shape)
            tags.array = text;

    const TiffDirectory first = structure.directory(contents.pages[0].directory).value();
    const std::string text = structure.text(first.find(tag::description), 4 * kibibyte);
    tags.is_imagej = description_kind(text) == Description::imagej;
    tags.calibrated = tags.is_imagej && imagej_has_unit(text);
    return metadata;
}

} // namespace clfilter
