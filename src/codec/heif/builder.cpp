#include "codec/heif/builder.hpp"

namespace clfilter::heif {
namespace {

std::string box_of(std::string_view type, std::string_view body) {
    return field(body.size() + 8, 4).append(type).append(body);
}

std::string full_box_of(std::string_view type, int version, int flags, std::string_view body) {
    return box_of(type, (field(version, 1) + field(flags, 3)).append(body));
}

/// The data of one box. Items that have the same data share it.
struct Store {
    std::uint64_t add(std::string_view data) {
        const auto [place, is_new] = offsets.emplace(data, size);
        if (is_new) {
            parts.push_back(data);
            size += data.size();
        }
        return place->second;
    }
    void append_to(std::string& bytes) const {
        for (const std::string_view part : parts)
            bytes += part;
    }

    std::map<std::string_view, std::uint64_t> offsets;
    std::vector<std::string_view> parts;
    std::uint64_t size = 0;
};

} // namespace

std::string Builder::item_list(std::size_t id_size) const {
    const int wide = id_size == 4 ? 1 : 0;
    std::string list = field(items_.size(), id_size);
    for (const auto& [item, data] : items_) {
        std::string entry = field(item.id, id_size) + field(0, 2).append(item.type) + '\0';
        if (item.type == "mime")
            entry.append(item.content_type) += '\0';
        list += full_box_of("infe", 2 + wide, item.is_hidden ? 1 : 0, entry);
    }
    return full_box_of("iinf", wide, 0, list);
}

std::string Builder::link_list(std::size_t id_size) const {
    std::string list;
    for (const auto& [item, data] : items_) {
        for (const auto& [type, targets] : item.links) {
            constexpr std::size_t most = 0xFFFF;
            for (std::size_t first = 0; first < targets.size(); first += most) {
                const std::size_t count = std::min(most, targets.size() - first);
                std::string entry = field(item.id, id_size) + field(count, 2);
                for (const ItemId target : std::span(targets).subspan(first, count))
                    entry += field(target, id_size);
                list += box_of(type, entry);
            }
        }
    }
    return list.empty() ? "" : full_box_of("iref", id_size == 4 ? 1 : 0, 0, list);
}

std::string Builder::property_list(std::size_t id_size) const {
    std::map<ItemId, const Item*> users; // The list must be in the order of their numbers.
    for (const auto& [item, data] : items_)
        users.emplace(item.id, &item);
    for (const Item& group : groups_)
        users.emplace(group.id, &group);
    std::erase_if(users, [](const auto& user) { return user.second->properties.empty(); });

    std::map<std::pair<std::string_view, std::string_view>, std::size_t> indexes;
    std::string properties;
    for (const auto& [id, item] : users)
        for (const Property& each : item->properties)
            if (indexes.emplace(std::pair(each.type, each.body), indexes.size() + 1).second)
                properties += box_of(each.type, each.body);
    if (indexes.size() > 0x7FFF)
        return "";
    const std::size_t index_size = indexes.size() > 0x7F ? 2 : 1;
    std::string uses = field(users.size(), 4);
    for (const auto& [id, item] : users) {
        const std::size_t count = std::min<std::size_t>(item->properties.size(), 0xFF);
        uses += field(id, id_size) + field(count, 1);
        for (const Property& each : std::span(item->properties).first(count))
            uses += field(indexes.at({each.type, each.body}) |
                              (each.is_essential ? 1U << (8 * index_size - 1) : 0),
                          index_size);
    }
    return box_of("iprp", box_of("ipco", properties) + full_box_of("ipma", id_size == 4 ? 1 : 0,
                                                                   index_size == 2 ? 1 : 0, uses));
}

std::string Builder::group_list() const {
    std::string list;
    for (const Item& group : groups_) {
        std::string entry = field(group.id, 4) + field(group.members.size(), 4);
        for (const ItemId member : group.members)
            entry += field(member, 4);
        list += full_box_of(group.type, 0, 0, entry);
    }
    return list.empty() ? "" : box_of("grpl", list);
}

std::string Builder::file(std::string_view brands, ItemId primary) const {
    ItemId highest = items_.size() > 0xFFFF ? 0x10000 : 0;
    Store inner;
    Store outer;
    std::vector<std::uint64_t> offsets;
    for (const auto& [item, data] : items_) {
        highest = std::max(highest, item.id);
        offsets.push_back((item.is_inline ? inner : outer).add(data));
    }
    for (const Item& group : groups_)
        highest = std::max(highest, group.id);
    const std::size_t id_size = highest > 0xFFFF ? 4 : 2;
    const std::size_t offset_size = outer.size > 0x7FFF'FFFF ? 8 : 4;
    const std::string properties = property_list(id_size);
    if (properties.empty())
        return "";
    std::string lists = item_list(id_size) + link_list(id_size) + properties + group_list();
    if (inner.size > 0) {
        lists += field(inner.size + 8, 4) + "idat";
        inner.append_to(lists);
    }

    const auto head = [&](std::uint64_t start) {
        const int version = id_size == 4 ? 2 : inner.size > 0 ? 1 : 0;
        std::string places;
        std::size_t count = 0;
        for (std::size_t i = 0; i < items_.size(); ++i) {
            const auto& [item, data] = items_[i];
            if (data.empty())
                continue;
            ++count;
            places += field(item.id, id_size) + field(item.is_inline ? 1 : 0, version > 0 ? 2 : 0) +
                      field(0, 2) + field(1, 2) +
                      field(offsets[i] + (item.is_inline ? 0 : start), offset_size) +
                      field(data.size(), offset_size);
        }
        const std::string meta =
            full_box_of("hdlr", 0, 0, field(0, 4) + "pict" + std::string(13, '\0')) +
            full_box_of("pitm", id_size == 4 ? 1 : 0, 0, field(primary, id_size)) +
            full_box_of("iloc", version, 0,
                        field(offset_size * 0x1100, 2) + field(count, id_size) + places) +
            lists;
        return box_of("ftyp", brands) + full_box_of("meta", 0, 0, meta) +
               (offset_size == 8 ? field(1, 4) + "mdat" + field(outer.size + 16, 8)
                                 : field(outer.size + 8, 4) + "mdat");
    };
    std::string bytes = head(head(0).size());
    bytes.reserve(bytes.size() + outer.size);
    outer.append_to(bytes);
    return bytes;
}

} // namespace clfilter::heif
