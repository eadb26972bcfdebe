#include "codec/ifd.hpp"

#include "base/sizes.hpp"
#include "codec/density.hpp"

#include <algorithm>
#include <array>

namespace clfilter {
namespace {

void reverse_numbers(Field& field) {
    constexpr int signed_rational = 10;
    const bool pair = field.type == Field::rational || field.type == signed_rational;
    const auto size = static_cast<std::ptrdiff_t>(pair ? 4 : type_size(field.type));
    for (auto number = field.value.begin(); number != field.value.end(); number += size)
        std::reverse(number, number + size);
}

bool points_to_directory(int tag) {
    return tag == tag::exif_directory || tag == tag::gps_directory ||
           tag == tag::interoperability_directory;
}

} // namespace

std::size_t type_size(int type) {
    constexpr std::array<std::size_t, 19> sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4,
                                                8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < std::ssize(sizes) ? sizes[type] : 0;
}

std::uint64_t Field::number(std::size_t index) const {
    return number_at(value, index * type_size(type), type_size(type), Endian::little);
}

double Field::real(std::size_t index) const {
    if (type != rational)
        return static_cast<double>(number(index));
    const double denominator = little_endian(value, 8 * index + 4, 4);
    return denominator == 0 ? 0 : little_endian(value, 8 * index, 4) / denominator;
}

std::string rational_bytes(double value, Endian order) {
    const auto [numerator, denominator] = nearest_fraction(value, 0x7FFFFFFF);
    return number_bytes(numerator, 4, order) + number_bytes(denominator, 4, order);
}

const Field* Directory::find(int tag) const {
    const auto found = std::ranges::find(fields, tag, &Field::tag);
    return found == fields.end() ? nullptr : &*found;
}

Directory Directory::below(int tag) const {
    const Field* pointer = find(tag);
    return pointer
               ? Directory{.fields = pointer->children, .offset = pointer->number(), .order = order}
               : Directory();
}

DirectoryReader::DirectoryReader(Source source)
    : source_(std::move(source)), allowance_(16 * mebibyte) {
    const std::string header = source_(0, 16);
    order_ = header.starts_with("MM") ? Endian::big : Endian::little;
    const std::uint64_t version = number_at(header, 2, 2, order_);
    word_ = version == 43 ? 8 : 4;
    if ((header.starts_with("MM") || header.starts_with("II")) && (version == 42 || version == 43))
        first_ = number_at(header, word_, word_, order_);
}

DirectoryReader DirectoryReader::over(std::string_view bytes) {
    return DirectoryReader([bytes](std::uint64_t offset, std::uint64_t size) {
        return std::string(bytes.substr(std::min<std::uint64_t>(offset, bytes.size()), size));
    });
}

Directory DirectoryReader::read(std::uint64_t offset, int depth) {
    constexpr int deepest = 2;
    const std::size_t count_size = word_ == 8 ? 8 : 2;
    const std::size_t entry_size = 4 + 2 * word_;
    const auto take = [&](std::uint64_t at, std::uint64_t size) {
        std::string bytes = size <= allowance_ ? source_(at, size) : "";
        allowance_ -= bytes.size();
        return bytes;
    };
    Directory directory{.offset = offset, .order = order_};
    if (offset == 0)
        return directory;
    const std::uint64_t count =
        std::min<std::uint64_t>(number_at(take(offset, count_size), 0, count_size, order_), 0xFFFF);
    const std::string table = take(offset + count_size, count * entry_size + word_);
    for (std::size_t at = 0; at + entry_size <= table.size(); at += entry_size) {
        Field field{static_cast<int>(number_at(table, at, 2, order_)),
                    static_cast<int>(number_at(table, at + 2, 2, order_)),
                    number_at(table, at + 4, word_, order_)};
        const std::uint64_t size = std::min(field.count, allowance_ + 1) * type_size(field.type);
        field.position = size <= word_ ? offset + count_size + at + 4 + word_
                                       : number_at(table, at + 4 + word_, word_, order_);
        field.value =
            size <= word_ ? table.substr(at + 4 + word_, size) : take(field.position, size);
        if (size == 0 || field.value.size() != size || field.count > size)
            continue;
        if (order_ == Endian::big)
            reverse_numbers(field);
        if (points_to_directory(field.tag) && depth < deepest)
            field.children = read(field.number(), depth + 1).fields;
        if (!points_to_directory(field.tag) || !field.children.empty())
            directory.fields.push_back(std::move(field));
    }
    directory.link_position = offset + count_size + count * entry_size;
    directory.next = number_at(table, count * entry_size, word_, order_);
    return directory;
}

Directory first_directory(std::string_view block) {
    auto reader = DirectoryReader::over(block);
    return reader.read(reader.first());
}

std::string directory_bytes(const std::vector<Field>& fields, std::uint64_t offset, bool big_tiff,
                            Endian order) {
    const auto bytes = [order](std::uint64_t value, std::size_t size) {
        return number_bytes(value, size, order);
    };
    const std::size_t word = big_tiff ? 8 : 4;
    std::string table = bytes(fields.size(), big_tiff ? 8 : 2);
    const std::uint64_t values_offset =
        offset + table.size() + fields.size() * (4 + 2 * word) + word;
    std::string values;
    for (Field field : fields) {
        const std::uint64_t here = values_offset + values.size();
        table += bytes(field.tag, 2);
        if (!field.children.empty()) {
            table += bytes(big_tiff ? Field::uint64 : Field::uint32, 2) + bytes(1, word) +
                     bytes(here, word);
            values += directory_bytes(field.children, here, big_tiff, order);
            continue;
        }
        if (order == Endian::big)
            reverse_numbers(field);
        table += bytes(field.type, 2) + bytes(field.count, word);
        if (field.value.size() <= word) {
            table += field.value + std::string(word - field.value.size(), '\0');
        } else {
            table += bytes(here, word);
            values += field.value + std::string(field.value.size() % 2, '\0');
        }
    }
    return table + bytes(0, word) + values;
}

} // namespace clfilter
