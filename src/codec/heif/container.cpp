#include "codec/heif/container.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/trailing_data.hpp"

namespace clfilter::heif {
namespace {

constexpr std::size_t largest_meta = 64 * mebibyte;
constexpr std::size_t most_items = 70'000;
constexpr std::size_t most_entries = 500'000;

} // namespace

Container::Container(InputFile& file, const Limits& limits) : file_(file) {
    const Outline outline = outline_of(file);
    losses_ = outline.losses;
    if (!outline.meta && !outline.has_sequence)
        file.fail_truncated();
    if (outline.meta) {
        const std::size_t size = outline.meta->size;
        if (size > largest_meta)
            file.fail("its list of items is past the limit of 64 MiB");
        memory_ = size + std::min(128 * size, 128 * mebibyte);
        limits.allow_header(file.name(), memory_);
        brands_ = file.bytes_at(outline.brands.offset,
                                std::min<std::uint64_t>(outline.brands.size, kibibyte));
        meta_ = file.bytes_at(outline.meta->offset, size);
        read_meta(outline.meta->offset);
    }
    if (outline.has_sequence && !find(primary_))
        file.fail("it is a video with no still picture", "take its frames out with FFmpeg");
    if (!primary().is_picture())
        fail_damaged(file, "its main item is no picture");
    adopt_stray_alpha();
    for (const Item& source : items_)
        for (const auto& [link, targets] : source.links)
            for (const ItemId target : targets)
                if (auto& sources = sources_[{target, link}];
                    sources.empty() || sources.back() != &source)
                    sources.push_back(&source);
    note_stray_bytes(outline);
}

const Item& Container::item(ItemId id) const {
    const auto found = places_.find(id);
    if (found == places_.end())
        fail_damaged(file_, fmt::format("its item {} is missing", id));
    return items_[found->second];
}

std::vector<const Item*> Container::linked_to(const Item& target, std::string_view link) const {
    const auto found = sources_.find({target.id, link});
    return found == sources_.end() ? std::vector<const Item*>() : found->second;
}

std::string Container::data(const Item& item) const {
    if (item.is_out_of_reach)
        fail_unsupported(file_, "a picture that is encrypted or stored elsewhere");
    const std::scoped_lock lock(reading_);
    std::string bytes(item.size(), '\0');
    std::size_t at = 0;
    for (const Stretch& extent : item.extents) {
        if (file_.read_at(extent.offset, bytes.data() + at, extent.size) != extent.size)
            file_.fail_truncated();
        at += extent.size;
    }
    return bytes;
}

Item* Container::find(ItemId id) {
    const auto found = places_.find(id);
    return found == places_.end() ? nullptr : &items_[found->second];
}

void Container::count_entry() {
    if (++entries_ > most_entries)
        file_.fail(
            fmt::format("its items have more than {} extents, links and properties", most_entries));
}

void Container::add(std::vector<Item>& list, Item item) {
    if (items_.size() + groups_.size() == most_items)
        file_.fail(fmt::format("it has more than {} items", most_items));
    list.push_back(std::move(item));
}

void Container::read_meta(std::uint64_t offset) {
    BoxReader meta(file_, {"meta", meta_});
    meta.bytes(4);
    std::map<std::string_view, Box> parts;
    while (const auto box = meta.child()) {
        count_entry();
        if (is_among(box->type, {"hdlr", "dinf", "free", "skip"}))
            continue;
        if (!is_among(box->type, {"pitm", "iinf", "iloc", "iref", "iprp", "idat", "grpl"}) ||
            !parts.emplace(box->type, *box).second)
            losses_.push_back({Loss::Kind::metadata, "the box " + quote(box->type)});
    }
    if (!parts.contains("pitm") || !parts.contains("iinf"))
        return;
    BoxReader pitm(file_, parts["pitm"]);
    primary_ = pitm.number(pitm.number(4) >> 24 == 0 ? 2 : 4);
    read_items(parts["iinf"]);
    if (parts.contains("grpl"))
        read_groups(parts["grpl"]);
    Stretch idat;
    if (parts.contains("idat"))
        idat = {offset + (parts["idat"].body.data() - meta_.data()), parts["idat"].body.size()};
    if (parts.contains("iloc"))
        read_extents(parts["iloc"], idat);
    if (parts.contains("iref"))
        read_links(parts["iref"]);
    if (parts.contains("iprp"))
        read_properties(parts["iprp"]);
}

void Container::read_items(Box iinf) {
    BoxReader list(file_, iinf);
    list.bytes(list.number(4) >> 24 == 0 ? 2 : 4);
    while (const auto box = list.child()) {
        if (box->type != "infe")
            continue;
        BoxReader entry(file_, *box);
        const std::uint32_t version = entry.number(1);
        Item item;
        item.is_hidden = (entry.number(3) & 1) != 0;
        item.id = entry.number(version < 3 ? 2 : 4);
        item.is_out_of_reach = entry.number(2) != 0;
        item.type = version < 2 ? "mime" : entry.bytes(4);
        entry.text(); // Its name.
        if (item.type == "mime") {
            item.content_type = entry.text();
            item.is_out_of_reach |= !is_among(entry.text(), {"", "identity"});
        }
        if (!places_.emplace(item.id, items_.size()).second)
            fail_damaged(file_, fmt::format("two of its items have the number {}", item.id));
        add(items_, std::move(item));
    }
}

void Container::read_groups(Box grpl) {
    BoxReader list(file_, grpl);
    while (const auto box = list.child()) {
        BoxReader entry(file_, *box);
        entry.bytes(4);
        Item group{.id = entry.number(4), .type = box->type};
        for (std::uint32_t count = entry.number(4); count > 0; --count) {
            count_entry();
            group.members.push_back(entry.number(4));
        }
        add(groups_, std::move(group));
    }
}

void Container::read_extents(Box iloc, Stretch idat) {
    BoxReader list(file_, iloc);
    const std::uint32_t version = list.number(4) >> 24;
    const std::uint32_t sizes = list.number(2);
    const std::size_t id_size = version < 2 ? 2 : 4;
    for (std::uint32_t count = list.number(id_size); count > 0; --count) {
        Item* item = find(list.number(id_size));
        const std::uint32_t method = version > 0 ? list.number(2) & 15 : 0;
        const bool is_elsewhere = list.number(2) != 0 || method > 1;
        const std::uint64_t base = list.wide_number(sizes >> 4 & 15);
        const Stretch whole = method == 1 ? idat : Stretch{0, file_.size()};
        if (item) {
            item->is_inline = method == 1;
            item->is_out_of_reach |= is_elsewhere;
        }
        for (std::uint32_t extents = list.number(2); extents > 0; --extents) {
            count_entry();
            list.bytes(version > 0 ? sizes & 15 : 0);
            const std::uint64_t start = base + list.wide_number(sizes >> 12);
            std::uint64_t size = list.wide_number(sizes >> 8 & 15);
            if (!item || is_elsewhere)
                continue;
            if (start > whole.size || size > whole.size - start)
                file_.fail_truncated();
            // No length means all that there is, but some programs mean an empty block by it.
            if (size == 0 && item->type != "Exif" && item->type != "mime" && item->type != "iden")
                size = whole.size - start;
            item->extents.push_back({whole.offset + start, size});
            data_size_ += size;
            if (data_size_ > 16 * (file_.size() + mebibyte))
                file_.fail("its items share their data more than 16 times over");
        }
    }
}

void Container::read_links(Box iref) {
    BoxReader list(file_, iref);
    const std::size_t id_size = list.number(4) >> 24 == 0 ? 2 : 4;
    while (const auto box = list.child()) {
        BoxReader entry(file_, *box);
        Item* source = find(entry.number(id_size));
        for (std::uint32_t count = entry.number(2); source && count > 0; --count) {
            count_entry();
            source->links[box->type].push_back(entry.number(id_size));
        }
    }
}

void Container::read_properties(Box iprp) {
    std::vector<Box> properties;
    for (BoxReader parts(file_, iprp); const auto part = parts.child();)
        for (BoxReader list(file_, *part); part->type == "ipco" && list.left() >= 8; count_entry())
            properties.push_back(*list.child());
    std::map<ItemId, Item*> groups;
    for (Item& group : groups_)
        groups[group.id] = &group;
    for (BoxReader parts(file_, iprp); const auto part = parts.child();) {
        if (part->type != "ipma")
            continue;
        BoxReader list(file_, *part);
        const std::size_t id_size = list.number(1) == 0 ? 2 : 4;
        const std::size_t index_size = (list.number(3) & 1) != 0 ? 2 : 1;
        const std::uint32_t essential = 1U << (8 * index_size - 1);
        for (std::uint32_t count = list.number(4); count > 0 && list.left() > 0; --count) {
            const ItemId id = list.number(id_size);
            Item* item = find(id) ? find(id) : groups.contains(id) ? groups[id] : nullptr;
            for (std::uint32_t uses = list.number(1); uses > 0; --uses) {
                count_entry();
                const std::uint32_t use = list.number(index_size);
                const std::size_t index = use & ~essential;
                if (index > properties.size())
                    fail_damaged(file_, fmt::format("a property of its item {} is missing", id));
                if (item && index > 0 && !is_among(properties[index - 1].type, {"free", "skip"}))
                    item->properties.push_back({properties[index - 1], use != index});
            }
        }
    }
}

/// An early encoder of animations linked the still picture's alpha to item 0, which cannot exist.
void Container::adopt_stray_alpha() {
    for (Item& item : items_)
        if (item.is_alpha() && item.linked("auxl").size() == 1 && item.linked("auxl")[0] == 0 &&
            !find(0))
            item.links["auxl"] = {primary_};
}

void Container::note_stray_bytes(const Outline& outline) {
    std::vector<Stretch> used;
    for (const Item& item : items_)
        used.insert(used.end(), item.extents.begin(), item.extents.end());
    std::ranges::sort(used);
    auto next = used.begin();
    std::uint64_t reached = 0;
    std::uint64_t stray = 0;
    // A sequence's frames lie among the items, and are a loss already.
    for (const Stretch& box : outline.has_sequence ? std::vector<Stretch>() : outline.data) {
        for (reached = std::max(reached, box.offset); reached < box.end();) {
            const bool is_last = next == used.end() || next->offset >= box.end();
            const std::uint64_t end = is_last ? box.end() : next->offset;
            if (end > reached && !is_padding(file_, reached, end, {"\0\xFF ", 3})) {
                if (file_.bytes_at(reached + 4, 4) == "ftyp")
                    losses_.push_back(video_loss);
                else
                    stray += end - reached;
            }
            reached = std::max(reached, is_last ? end : (next++)->end());
        }
    }
    if (stray > 0)
        losses_.push_back({Loss::Kind::metadata, counted(stray, "byte") + " that no item uses"});
    std::uint64_t end = outline.end;
    for (const Stretch& extent : used)
        if (extent.offset <= end + 16)
            end = std::max(end, extent.end());
    if (const auto rest = check_trailing_data(file_, end))
        losses_.push_back(*rest);
}

} // namespace clfilter::heif
