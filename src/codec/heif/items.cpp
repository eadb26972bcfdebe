#include "base/bytes.hpp"
#include "base/text.hpp"
#include "codec/heif/heif.hpp"

#include <algorithm>
#include <map>

namespace clfilter {
namespace {

using Boxes = std::vector<std::string_view>;

/// Whole boxes, up to the first that is not of the plain form.
Boxes boxes_in(std::string_view bytes) {
    constexpr std::size_t most = 32768;
    Boxes boxes;
    for (std::size_t size = 0;
         (size = big_endian(bytes, 0, 4)) >= 8 && size <= bytes.size() && boxes.size() < most;
         bytes.remove_prefix(size))
        boxes.push_back(bytes.substr(0, size));
    return boxes;
}

std::string_view type_of_box(std::string_view box) {
    return box.substr(std::min<std::size_t>(box.size(), 4), 4);
}

/// Empty if `parent`, whose header has `skipped` bytes, has no such box.
std::string_view child_box(std::string_view parent, std::size_t skipped, std::string_view type) {
    for (const std::string_view box : boxes_in(parent.substr(std::min(skipped, parent.size()))))
        if (type_of_box(box) == type)
            return box;
    return {};
}

/// The box `ipma`, which gives each item some of the properties in `ipco`.
class Associations {
public:
    Associations(std::string_view ipma, std::string_view ipco)
        : ipma_(ipma), properties_(boxes_in(ipco.substr(std::min<std::size_t>(8, ipco.size())))),
          index_size_((big_endian(ipma, 11, 1) & 1) != 0 ? 2 : 1) {
        const std::size_t id_size = big_endian(ipma, 8, 1) == 0 ? 2 : 4;
        for (std::size_t at = 16; at + id_size < ipma.size();) {
            counts[big_endian(ipma, at, id_size)] = at + id_size;
            at += id_size + 1 + index_size_ * big_endian(ipma, at + id_size, 1);
        }
    }

    /// Where the item's entries lie whose properties have one of `types`.
    [[nodiscard]] std::vector<std::string_view>
    entries(std::uint32_t item, std::initializer_list<std::string_view> types) const {
        std::vector<std::string_view> found;
        const std::size_t count_at = counts.contains(item) ? counts.at(item) : ipma_.size();
        for (std::size_t i = 0; i < big_endian(ipma_, count_at, 1); ++i) {
            const std::string_view entry =
                ipma_.substr(std::min(count_at + 1 + i * index_size_, ipma_.size()), index_size_);
            if (std::ranges::count(types, type_of_box(property_at(entry))) > 0)
                found.push_back(entry);
        }
        return found;
    }
    [[nodiscard]] std::vector<std::string_view> moves(std::uint32_t item) const {
        return entries(item, {"clap", "irot", "imir"});
    }
    /// Empty if the item has none.
    [[nodiscard]] std::string_view property(std::uint32_t item, std::string_view type) const {
        const std::vector<std::string_view> found = entries(item, {type});
        return found.empty() ? "" : property_at(found[0]);
    }

    std::map<std::uint32_t, std::size_t> counts; ///< By item: where its count of entries lies.

private:
    /// An entry's top bit says whether the property is essential, and 0 stands for none.
    [[nodiscard]] std::string_view property_at(std::string_view entry) const {
        const std::size_t index =
            big_endian(entry, 0, index_size_) & (index_size_ == 1 ? 0x7F : 0x7FFF);
        return index > 0 && index <= properties_.size() ? properties_[index - 1] : "";
    }

    std::string_view ipma_;
    Boxes properties_;
    std::size_t index_size_;
};

/// The items that `grid` is made of.
std::vector<std::uint32_t> tiles_of(std::uint32_t grid, std::string_view iref) {
    const std::size_t id_size = big_endian(iref, 8, 1) == 0 ? 2 : 4;
    std::vector<std::uint32_t> tiles;
    for (const std::string_view link :
         boxes_in(iref.substr(std::min<std::size_t>(12, iref.size()))))
        if (type_of_box(link) == "dimg" && big_endian(link, 8, id_size) == grid)
            for (std::size_t at = 8 + id_size + 2; at < link.size(); at += id_size)
                tiles.push_back(big_endian(link, at, id_size));
    return tiles;
}

} // namespace

ItemCoding coding_of_item(std::string_view bytes, std::uint32_t item) {
    const std::string_view meta = child_box(bytes, 0, "meta");
    const std::string_view iprp = child_box(meta, 12, "iprp");
    const Associations items(child_box(iprp, 8, "ipma"), child_box(iprp, 8, "ipco"));
    const std::vector<std::uint32_t> tiles = tiles_of(item, child_box(meta, 12, "iref"));
    const std::uint32_t coded = tiles.empty() ? item : tiles[0];
    // AV1's settings have a flag for it, and HEVC's the chroma format 0.
    const std::string_view hevc = items.property(coded, "hvcC");
    return {(big_endian(items.property(coded, "av1C"), 10, 1) & 0x10) != 0 ||
                (hevc.size() > 24 && (hevc[24] & 3) == 0),
            !tiles.empty()};
}

void mend_turns(std::string& bytes) {
    const std::string_view meta = child_box(bytes, 0, "meta");
    const std::string_view pitm = child_box(meta, 12, "pitm");
    const std::string_view iprp = child_box(meta, 12, "iprp");
    const std::string_view ipma = child_box(iprp, 8, "ipma");
    const Associations items(ipma, child_box(iprp, 8, "ipco"));
    const std::uint32_t primary = big_endian(pitm, 12, big_endian(pitm, 8, 1) == 0 ? 2 : 4);
    const std::vector<std::string_view> moves = items.moves(primary);
    if (moves.empty())
        return;
    const auto place = [&](std::string_view part) {
        return static_cast<std::size_t>(part.data() - bytes.data());
    };
    for (const std::uint32_t tile : tiles_of(primary, child_box(meta, 12, "iref")))
        if (const auto own = items.moves(tile); own == moves)
            for (const std::string_view entry : own)
                std::fill_n(&bytes[place(entry)], entry.size(), '\0');

    const std::string_view last = boxes_in(bytes).back();
    for (const auto& [item, at] : items.counts) {
        const std::size_t had = big_endian(ipma, at, 1);
        const std::size_t end = at + 1 + had * moves[0].size();
        if (items.property(item, "auxC").find("auxiliary:alpha") == std::string_view::npos ||
            items.property(item, "ispe") != items.property(primary, "ispe") ||
            !items.moves(item).empty() || had + moves.size() > 255 || end > ipma.size() ||
            place(last) + last.size() != bytes.size())
            continue;
        // A longer copy of the box goes to the end, so that the offsets of the data stay true.
        const std::string added = join({moves.begin(), moves.end()}, "");
        std::string longer(meta);
        for (const std::string_view box : {meta, iprp, ipma})
            longer.replace(place(box) - place(meta), 4,
                           number_bytes(box.size() + added.size(), 4, Endian::big));
        longer[place(ipma) - place(meta) + at] = static_cast<char>(had + moves.size());
        longer.insert(place(ipma) - place(meta) + end, added);
        bytes.replace(place(meta) + 4, 4, "free").append(longer);
        return;
    }
}

} // namespace clfilter
