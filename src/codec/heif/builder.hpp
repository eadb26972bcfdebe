#pragma once

#include "codec/heif/item.hpp"

#include <deque>

namespace clfilter::heif {

/// The low `size` bytes of `value`, as a box stores them.
inline std::string field(std::uint64_t value, std::size_t size) {
    return number_bytes(value, size, Endian::big);
}

/// Makes a file of items. It writes nothing but what it is given, and no names.
class Builder {
public:
    /// A view of `bytes` that lasts as long as this does.
    std::string_view keep(std::string bytes) { return kept_.emplace_back(std::move(bytes)); }
    Property property(std::string_view type, std::string body, bool is_essential = false) {
        return {{type, keep(std::move(body))}, is_essential};
    }
    Property size_property(int width, int height) {
        return property("ispe", field(0, 4) + field(width, 4) + field(height, 4));
    }

    /// The item's `extents` do not count. Its views and `data` must last until `file` is called.
    void add(Item item, std::string_view data) { items_.emplace_back(std::move(item), data); }
    void add_group(Item group) { groups_.push_back(std::move(group)); }

    /// `brands` is the body of the box `ftyp`. The result is empty if the items have more than the
    /// 32,767 different properties that a file can hold.
    [[nodiscard]] std::string file(std::string_view brands, ItemId primary) const;

private:
    [[nodiscard]] std::string item_list(std::size_t id_size) const;
    [[nodiscard]] std::string link_list(std::size_t id_size) const;
    [[nodiscard]] std::string property_list(std::size_t id_size) const;
    [[nodiscard]] std::string group_list() const;

    std::deque<std::string> kept_;
    std::vector<std::pair<Item, std::string_view>> items_;
    std::vector<Item> groups_;
};

} // namespace clfilter::heif
