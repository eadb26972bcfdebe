#include "codec/density.hpp"
#include "codec/exif.hpp"
#include "codec/thumbnails.hpp"
#include "codec/tiff_tags/catalog.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace clfilter {
namespace {

constexpr std::size_t entry_size = 12;

/// Changes the fields of one directory of a block.
struct Editor {
    std::string& block;
    Directory directory;

    void set(int tag, double value, std::size_t index = 0) {
        const Field* field = directory.find(tag);
        if (!field || index >= field->count || field->real(index) == value)
            return;
        if (field->type == Field::rational) {
            block.replace(field->position + 8 * index, 8, rational_bytes(value, directory.order));
        } else if (field->type == Field::uint16 || field->type == Field::uint32) {
            const std::size_t size = field->type == Field::uint16 ? 2 : 4;
            // EXIF reads 0 as "unknown", which is better than a size that wrapped around.
            const bool fits = value <= (size == 2 ? 0xFFFF : 0x7FFFFFFF);
            block.replace(field->position + size * index, size,
                          number_bytes(fits ? std::llround(value) : 0, size, directory.order));
        }
    }

    // The tag for the height, or for the resolution down, follows the one that is given.

    void set_size(int width_tag, Point size) {
        set(width_tag, size.x);
        set(width_tag + 1, size.y);
    }

    void place_resolution(int x_tag, const Placement& placement) {
        const Field* x = directory.find(x_tag);
        const Field* y = directory.find(x_tag + 1);
        if (!x && !y)
            return;
        const Density now = placed({(x ? x : y)->real(), (y ? y : x)->real()}, placement);
        set_size(x_tag, {now.x, now.y});
    }

    /// Returns false if the subject was cut off.
    bool move_subject(int tag, const Reframing& reframing) {
        const Field* field = directory.find(tag);
        if (!field || !reframing.moves())
            return true;
        std::vector<double> numbers;
        for (std::size_t i = 0; i < std::min<std::uint64_t>(field->count, 4); ++i)
            numbers.push_back(field->real(i));
        numbers = moved_subject(numbers, reframing);
        for (std::size_t i = 0; i < numbers.size(); ++i)
            set(tag, numbers[i], i);
        return !numbers.empty();
    }

    /// The later entries move up, so no field can be set after this.
    void erase(int tag) {
        const std::size_t offset = directory.offset;
        const std::size_t count = offset == 0 ? 0 : number_at(block, offset, 2, directory.order);
        const std::size_t end = offset + 2 + count * entry_size + 4;
        for (std::size_t at = offset + 2; end <= block.size() && at + 4 < end; at += entry_size) {
            if (static_cast<int>(number_at(block, at, 2, directory.order)) == tag) {
                block.insert(end, entry_size, '\0').erase(at, entry_size);
                block.replace(offset, 2, number_bytes(count - 1, 2, directory.order));
                return;
            }
        }
    }
};

} // namespace

std::vector<double> moved_subject(std::vector<double> numbers, const Reframing& reframing) {
    const std::size_t count = numbers.size();
    if (count < 2 || count > 4)
        return {};
    const Point size = count == 2 ? Point{} : Point{numbers[2], numbers.back()};
    // A point names a pixel, and so stands for its centre.
    const double half = count == 2 ? 0.5 : 0;
    const auto left = reframing.pixels(Area::around({numbers[0] + half, numbers[1] + half}, size));
    if (!left)
        return {};
    numbers = {std::floor(left->centre().x), std::floor(left->centre().y),
               count == 3 ? std::min(left->size().x, left->size().y) : left->size().x,
               left->size().y};
    numbers.resize(count);
    return numbers;
}

void reframe_exif(std::string& block, const Reframing& reframing) {
    constexpr int image_width = 256;
    constexpr int subject_area = 37396;
    constexpr int pixel_x_dimension = 40962;
    constexpr int focal_plane_x_resolution = 41486;
    constexpr int subject_location = 41492;
    erase_exif_thumbnails(block);
    Editor first{block, first_directory(block)};
    first.set(tag::orientation, reframing.orientation());
    first.set_size(image_width, reframing.written_size());
    first.place_resolution(tag::x_resolution, reframing.placement());
    Editor details{block, first.directory.below(tag::exif_directory)};
    details.set_size(pixel_x_dimension, reframing.written_size());
    details.place_resolution(focal_plane_x_resolution, reframing.placement());
    const bool has_area = details.move_subject(subject_area, reframing);
    if (!details.move_subject(subject_location, reframing))
        details.erase(subject_location);
    if (!has_area)
        details.erase(subject_area);
}

void set_exif_colour_space(std::string& block, bool is_srgb) {
    constexpr int gamma = 42240;
    Editor first{block, first_directory(block)};
    Editor details{block, first.directory.below(tag::exif_directory)};
    details.set(tag::colour_space, is_srgb ? 1 : 0xFFFF);
    for (const Field& field : details.directory.below(tag::interoperability_directory).fields)
        if (field.value.starts_with("R03"))
            block.replace(field.position, 3, "R98");
    details.erase(gamma);
    first.erase(tag::white_point);
    first.erase(tag::primaries);
}

namespace {

/// Each of `fields` is one 16-bit number or one fraction.
void set_first_fields(std::string& block, const std::vector<Field>& fields) {
    if (block.empty()) {
        block = exif_block(fields);
        return;
    }
    // The first directory cannot grow where it lies, so a new one goes at the end.
    const auto reader = DirectoryReader::over(block);
    const Endian order = reader.order();
    if (number_at(block, 2, 2, order) != 42)
        return;
    std::map<std::uint64_t, std::string> entries;
    for (std::size_t i = 0; i < number_at(block, reader.first(), 2, order); ++i)
        if (const std::size_t at = reader.first() + 2 + i * entry_size;
            at + entry_size <= block.size())
            entries.emplace(number_at(block, at, 2, order), block.substr(at, entry_size));
    block.resize(block.size() + block.size() % 2);
    for (const Field& field : fields) {
        const bool rational = field.type == Field::rational;
        entries[field.tag] = number_bytes(field.tag, 2, order) +
                             number_bytes(field.type, 2, order) + number_bytes(1, 4, order) +
                             (rational ? number_bytes(block.size(), 4, order)
                                       : number_bytes(field.number(), 2, order).append(2, '\0'));
        if (rational)
            block += rational_bytes(field.real(), order);
    }
    block.replace(4, 4, number_bytes(block.size(), 4, order));
    block += number_bytes(entries.size(), 2, order);
    for (const auto& [number, entry] : entries)
        block += entry;
    block.append(4, '\0');
}

} // namespace

void set_exif_orientation(std::string& block, int orientation) {
    const Directory first = first_directory(block);
    if (const Field* old = first.find(tag::orientation);
        !old || old->number() != static_cast<std::uint64_t>(orientation))
        set_first_fields(block, {{tag::orientation, Field::uint16, 1,
                                  number_bytes(orientation, 2, Endian::little)}});
}

void set_exif_density(std::string& block, const Density& density) {
    const auto near = [](double a, double b) { return std::abs(a - b) <= b * 1e-6; };
    if (const auto old = exif_density(block); !old || old->per_inch != density.per_inch ||
                                              !near(old->x, density.x) || !near(old->y, density.y))
        set_first_fields(block, density_fields(density));
}

} // namespace clfilter
