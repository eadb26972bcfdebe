#include "codec/maker_note.hpp"

#include <cstring>

namespace clfilter {
namespace {

/// Where the offsets lie in a note whose directory begins at `start`. None unless there is such a
/// directory, and its offsets count from the start of the note's source.
std::vector<std::size_t> absolute_offsets(const Field& note, std::size_t start, Endian order) {
    constexpr std::size_t entry_size = 12;
    constexpr int last_plain_type = 13;
    const std::string& bytes = note.value;
    const std::size_t table_end = start + 2 + entry_size * number_at(bytes, start, 2, order);
    if (table_end > bytes.size())
        return {};
    std::vector<std::size_t> places;
    for (std::size_t at = start + 2; at < table_end; at += entry_size) {
        const int type = static_cast<int>(number_at(bytes, at + 2, 2, order));
        if (type > last_plain_type)
            return {};
        if (number_at(bytes, at + 4, 4, order) * type_size(type) <= 4)
            continue;
        const std::uint64_t target = number_at(bytes, at + 8, 4, order);
        if (target != 0 && target < note.position + table_end)
            return {};
        if (target != 0 && target < note.position + bytes.size())
            places.push_back(at + 8);
    }
    // Canon ends the note with its own position.
    if (!places.empty() && number_at(bytes, bytes.size() - 4, 4, order) == note.position)
        places.push_back(bytes.size() - 4);
    return places;
}

/// Knuth, Morris and Pratt's search. On some bytes, string::find takes quadratic time.
std::size_t find_in_linear_time(std::string_view bytes, std::string_view wanted) {
    std::vector<std::size_t> borders(wanted.size() + 1);
    const auto extended = [&](std::size_t matched, char next) {
        while (matched > 0 && wanted[matched] != next)
            matched = borders[matched];
        return matched + (wanted[matched] == next ? 1 : 0);
    };
    for (std::size_t size = 1; size < wanted.size(); ++size)
        borders[size + 1] = extended(borders[size], wanted[size]);
    std::size_t at = 0;
    std::size_t matched = 0;
    while (matched < wanted.size() && at < bytes.size())
        matched = extended(matched, bytes[at++]);
    return matched == wanted.size() ? at - matched : std::string::npos;
}

void relocate(const Field& note, std::string& bytes, std::uint64_t offset) {
    const std::size_t now = find_in_linear_time(bytes, note.value);
    if (now == std::string::npos)
        return;
    for (const std::size_t start : {0, 6, 8, 10, 12, 14}) { // After the maker's name, if any.
        for (const Endian order : {Endian::little, Endian::big}) {
            const std::vector<std::size_t> places = absolute_offsets(note, start, order);
            for (const std::size_t at : places) {
                const std::uint64_t inside = number_at(note.value, at, 4, order) - note.position;
                bytes.replace(now + at, 4, number_bytes(offset + now + inside, 4, order));
            }
            if (!places.empty())
                return;
        }
    }
}

} // namespace

void relocate_maker_note(const std::vector<Field>& fields, std::string& bytes,
                         std::uint64_t offset) {
    for (const Field& field : fields)
        for (const Field& child : field.children)
            if (field.tag == tag::exif_directory && child.tag == tag::makers_note) {
                relocate(child, bytes, offset);
                return;
            }
}

} // namespace clfilter
