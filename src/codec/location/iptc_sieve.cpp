#include "base/bytes.hpp"
#include "codec/location/sieves.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// A dataset is 0x1C, the numbers of its record and of itself, a length of two bytes, and its data.
struct Dataset {
    std::uint32_t record;
    std::uint32_t number;
    std::string_view data;
    std::string_view whole;

    [[nodiscard]] bool is_any(std::initializer_list<std::uint32_t> numbers) const {
        return std::ranges::count(numbers, number) > 0;
    }

    /// By version 4 of the Information Interchange Model.
    [[nodiscard]] Holds holds() const {
        if (record == 1) // The version, and the encoding of text.
            return is_any({0, 90}) ? Holds::fact : Holds::unknown;
        if (record == 2 && number == 0) // The version.
            return Holds::fact;
        // Urgency, dates, programs, credits and the language.
        if (record == 2 && is_any({7,  10, 12, 30, 35,  37,  38,  55,  60,  62, 63,
                                   65, 70, 80, 85, 110, 115, 116, 122, 131, 135}))
            return Holds::credit;
        // Title, categories, keywords, instructions, job, headline and captions.
        if (record == 2 && is_any({5, 15, 20, 25, 40, 103, 105, 120, 121}))
            return Holds::caption;
        return Holds::unknown;
    }
};

/// Takes the first dataset off `list`.
std::optional<Dataset> next_dataset(std::string_view& list) {
    constexpr std::size_t heading = 5;
    if (list.size() < heading || list[0] != 0x1C)
        return std::nullopt;
    std::uint64_t start = heading;
    std::uint64_t size = big_endian(list, 3, 2);
    if (size >= 0x8000) { // It is then the length of the length.
        start += std::min<std::size_t>(size - 0x8000, 4);
        size = big_endian(list, heading, start - heading);
    }
    if (start + size > list.size())
        return std::nullopt;
    const Dataset dataset{big_endian(list, 1, 1), big_endian(list, 2, 1), list.substr(start, size),
                          list.substr(0, start + size)};
    list.remove_prefix(dataset.whole.size());
    return dataset;
}

} // namespace

void note_iptc_places(std::string_view iptc, Places& places) {
    // Content location, city, sub-location, province and country.
    while (const auto dataset = next_dataset(iptc))
        if (dataset->record == 2 && dataset->is_any({27, 90, 92, 95, 101}))
            places.note(dataset->data);
}

void sieve_iptc(std::string& iptc, const Places& places) {
    std::string kept;
    for (std::string_view list = iptc; const auto dataset = next_dataset(list);)
        if (places.allow(dataset->holds(), dataset->data))
            kept += dataset->whole;
    iptc = std::move(kept);
}

} // namespace clfilter
