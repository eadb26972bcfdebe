#include "codec/jpeg/picture_index.hpp"

#include "codec/exif.hpp"
#include "codec/jpeg/markers.hpp"

namespace clfilter {
namespace {

constexpr int index_version_tag = 0xB000;
constexpr int index_count_tag = 0xB001;
constexpr int index_entries_tag = 0xB002;
constexpr std::size_t index_entry_size = 16;

} // namespace

PictureIndex::PictureIndex(std::string_view bytes, std::uint64_t place) {
    const Directory directory = first_directory(bytes);
    const Field* entries = directory.find(index_entries_tag);
    for (std::size_t at = 0;
         entries && at < std::min(entries->value.size(), most_pictures * index_entry_size);
         at += index_entry_size) {
        const auto number = [&](std::size_t i) {
            return number_at(entries->value, at + 4 * i, 4, directory.order);
        };
        (at == 0 ? first : further.emplace_back()) = {static_cast<std::uint32_t>(number(0)),
                                                      number(1), place + number(2)};
    }
}

std::string picture_index_segment(const std::vector<PictureIndex::Entry>& entries,
                                  std::uint64_t place) {
    // The highest two bits say that a picture depends on another, which no entry here names.
    constexpr std::uint32_t own_kind = 0x3FFF'FFFF;
    const auto four_bytes = [](std::uint64_t value) { return number_bytes(value, 4, Endian::big); };
    const std::uint64_t origin = place + 4 + jpeg_prefix::mpf.size();
    std::string table;
    std::uint64_t offset = 0;
    for (const PictureIndex::Entry& entry : entries) {
        table += four_bytes(entry.kind & own_kind) + four_bytes(entry.size) +
                 four_bytes(table.empty() ? 0 : offset - origin) + four_bytes(0);
        offset += entry.size;
    }
    return jpeg_segment(marker::app2, jpeg_prefix::mpf,
                        exif_block({{index_version_tag, Field::undefined, 4, "0100"},
                                    {index_count_tag, Field::uint32, 1,
                                     number_bytes(entries.size(), 4, Endian::little)},
                                    {index_entries_tag, Field::undefined, table.size(), table}},
                                   Endian::big));
}

} // namespace clfilter
