#include "codec/tiff/directory.hpp"

#include "image/numbers.hpp"

#include <tiffio.h>

#include <algorithm>

namespace clfilter {
namespace {

constexpr std::uint64_t most_fields = 4096; // libtiff's own limit.

const TiffEntry* either(const TiffDirectory& directory, int tag, int other) {
    return directory.find(tag) ? directory.find(tag) : directory.find(other);
}

} // namespace

void swap_numbers(std::string& bytes, std::size_t size) {
    if (size > 1)
        swap_byte_order({reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size()}, size);
}

const TiffEntry* TiffDirectory::find(int tag) const {
    const auto found = std::ranges::find(entries, tag, &TiffEntry::tag);
    return found == entries.end() ? nullptr : &*found;
}

TiffStructure::TiffStructure(InputFile& file) : file_(file) {
    const std::string header = file.bytes_at(0, 16);
    order_ = header.starts_with("MM") ? Endian::big : Endian::little;
    word_ = number_at(header, 2, 2, order_) == TIFF_VERSION_BIG ? 8 : 4;
    if (header.size() < header_size())
        file.fail_truncated();
    first_ = number_at(header, word_, word_, order_);
}

std::optional<TiffDirectory> TiffStructure::directory(std::uint64_t offset) const {
    const std::size_t count_size = word_ == 8 ? 8 : 2;
    const std::size_t entry_size = 4 + 2 * word_;
    const std::uint64_t end = file_.size();
    if (offset < header_size() || offset >= end)
        return std::nullopt;
    const std::uint64_t count =
        number_at(file_.bytes_at(offset, count_size), 0, count_size, order_);
    if (count == 0 || count > most_fields)
        return std::nullopt;
    const std::string table = file_.bytes_at(offset + count_size, count * entry_size + word_);
    if (table.size() < count * entry_size) // Some programs leave out the last link.
        return std::nullopt;

    TiffDirectory directory{offset, count_size + table.size(),
                            number_at(table, count * entry_size, word_, order_)};
    for (std::size_t at = 0; at < count * entry_size; at += entry_size) {
        TiffEntry entry{static_cast<int>(number_at(table, at, 2, order_)),
                        static_cast<int>(number_at(table, at + 2, 2, order_)),
                        number_at(table, at + 4, word_, order_)};
        const std::uint64_t size = std::min(entry.count, end + 1) * type_size(entry.type);
        entry.position = size <= word_ ? offset + count_size + at + 4 + word_
                                       : number_at(table, at + 4 + word_, word_, order_);
        entry.size = entry.position <= end && size <= end - entry.position ? size : 0;
        directory.entries.push_back(entry);
    }
    return directory;
}

std::vector<std::uint64_t> TiffStructure::numbers(const TiffEntry* entry, std::uint64_t first,
                                                  std::uint64_t most) const {
    if (!entry || entry->size == 0 || first >= entry->count)
        return {};
    const std::size_t width = type_size(entry->type);
    std::vector<std::uint64_t> numbers(std::min(most, entry->count - first));
    const std::string bytes =
        file_.bytes_at(entry->position + first * width, numbers.size() * width);
    for (std::size_t i = 0; i < numbers.size(); ++i)
        numbers[i] = number_at(bytes, i * width, width, order_);
    return numbers;
}

std::uint64_t TiffStructure::number(const TiffDirectory& directory, int tag,
                                    std::uint64_t otherwise) const {
    const std::vector<std::uint64_t> found = numbers(directory.find(tag), 0, 1);
    return found.empty() ? otherwise : found[0];
}

std::string TiffStructure::text(const TiffEntry* entry, std::uint64_t most) const {
    if (!entry)
        return "";
    std::string text = file_.bytes_at(entry->position, std::min(entry->size, most));
    text.resize(text.find_last_not_of(std::string_view("\0 ", 2)) + 1);
    return text;
}

Field TiffStructure::field(const TiffEntry& entry) const {
    Field field{entry.tag, entry.type, entry.count, file_.bytes_at(entry.position, entry.size),
                entry.position};
    const bool pair = entry.type == TIFF_RATIONAL || entry.type == TIFF_SRATIONAL;
    if (order_ == Endian::big)
        swap_numbers(field.value, pair ? 4 : type_size(entry.type));
    return field;
}

BlockTables::BlockTables(const TiffDirectory& directory)
    : offsets(either(directory, TIFFTAG_TILEOFFSETS, TIFFTAG_STRIPOFFSETS)),
      sizes(either(directory, TIFFTAG_TILEBYTECOUNTS, TIFFTAG_STRIPBYTECOUNTS)) {}

} // namespace clfilter
