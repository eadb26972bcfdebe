#include "codec/tiff/imagej_items.hpp"

#include "codec/tiff_tags/catalog.hpp"

namespace clfilter {
namespace {

constexpr std::uint64_t most_items = 1'000'000;

/// The size of the numbers in an item; 0 if it is not known.
std::size_t number_size(std::string_view kind) {
    if (kind == "info" || kind == "labl" || kind == "prop")
        return 2;
    if (kind == "rang")
        return 8;
    return kind == "luts" || kind == "roi " || kind == "over" || kind == "plot" ? 1 : 0;
}

} // namespace

std::optional<std::vector<ImageJItem>> read_imagej_items(const TiffStructure& structure,
                                                         const TiffDirectory& directory) {
    const TiffEntry* entry = directory.find(tag::imagej_items);
    const auto sizes = structure.numbers(directory.find(tag::imagej_sizes), 0, most_items);
    if (!entry || sizes.empty())
        return std::nullopt;
    const std::string bytes = structure.file().bytes_at(entry->position, entry->size);
    // Programs that copy the tag may leave it in another order than their file's.
    const Endian order = bytes.starts_with("IJIJ") ? Endian::big : Endian::little;
    if ((order == Endian::little && !bytes.starts_with("JIJI")) || sizes[0] > bytes.size())
        return std::nullopt;

    std::vector<ImageJItem> items;
    std::size_t next = sizes[0];
    for (std::size_t at = 4; at + 8 <= sizes[0]; at += 8) {
        const std::string kind = number_bytes(number_at(bytes, at, 4, order), 4, Endian::big);
        const std::size_t unit = number_size(kind);
        for (std::uint64_t left = number_at(bytes, at + 4, 4, order); left > 0; --left) {
            const std::size_t index = items.size() + 1;
            if (unit == 0 || index >= sizes.size() || sizes[index] > bytes.size() - next)
                return std::nullopt;
            std::string item = bytes.substr(next, sizes[index]);
            next += item.size();
            if (order == Endian::big)
                swap_numbers(item, unit);
            items.push_back({kind, std::move(item)});
        }
    }
    return items;
}

std::vector<Field> imagej_fields(const std::vector<ImageJItem>& items, Endian order) {
    const auto word = [](std::uint64_t number) { return number_bytes(number, 4, Endian::little); };
    std::string header = "JIJI";
    std::string sizes;
    std::string body;
    std::size_t run = 0;
    for (std::size_t i = 0; i < items.size(); ++i) {
        sizes += word(items[i].bytes.size());
        std::string bytes = items[i].bytes;
        if (order == Endian::big)
            swap_numbers(bytes, number_size(items[i].kind));
        body += bytes;
        ++run;
        if (i + 1 == items.size() || items[i + 1].kind != items[i].kind) {
            header += word(big_endian(items[i].kind, 0, 4)) + word(run);
            run = 0;
        }
    }
    if (order == Endian::big)
        swap_numbers(header, 4);
    constexpr int byte_type = 1;
    return {{tag::imagej_sizes, Field::uint32, items.size() + 1, word(header.size()) + sizes},
            {tag::imagej_items, byte_type, header.size() + body.size(), header + body}};
}

} // namespace clfilter
