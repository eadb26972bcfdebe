#pragma once

#include "codec/heif/item.hpp"
#include "codec/limits.hpp"

#include <mutex>

namespace clfilter::heif {

/// The items of a file. Their texts last as long as this does.
///
/// The box `meta` may have 64 MiB, 70,000 items, and 500,000 extents, links and uses of properties.
/// Items may share data, up to 16 times the file's size and 16 MiB in all.
class Container {
public:
    Container(InputFile& file, const Limits& limits);
    Container(const Container&) = delete;
    Container& operator=(const Container&) = delete;

    [[nodiscard]] const InputFile& file() const { return file_; }
    /// The body of the box `ftyp`.
    [[nodiscard]] std::string_view brands() const { return brands_; }
    [[nodiscard]] const std::vector<Item>& items() const { return items_; }
    [[nodiscard]] const std::vector<Item>& groups() const { return groups_; }
    [[nodiscard]] const Item& primary() const { return item(primary_); }
    /// An Error if there is none.
    [[nodiscard]] const Item& item(ItemId id) const;
    /// The items that have a link of this type to `target`, in the file's order.
    [[nodiscard]] std::vector<const Item*> linked_to(const Item& target,
                                                     std::string_view link) const;
    /// Any thread may call it.
    [[nodiscard]] std::string data(const Item& item) const;

    /// The boxes and bytes that belong to no item, less padding.
    [[nodiscard]] const std::vector<Loss>& losses() const { return losses_; }
    /// The bytes that this takes.
    [[nodiscard]] std::size_t memory() const { return memory_; }
    /// The sum of all items' sizes.
    [[nodiscard]] std::uint64_t data_size() const { return data_size_; }

private:
    void read_meta(std::uint64_t offset);
    void read_items(Box iinf);
    void read_groups(Box grpl);
    void read_extents(Box iloc, Stretch idat);
    void read_links(Box iref);
    void read_properties(Box iprp);
    void adopt_stray_alpha();
    void note_stray_bytes(const Outline& outline);
    void count_entry();
    void add(std::vector<Item>& list, Item item);
    [[nodiscard]] Item* find(ItemId id);

    InputFile& file_;
    mutable std::mutex reading_;
    std::string brands_;
    std::string meta_;
    ItemId primary_ = 0;
    std::vector<Item> items_;
    std::vector<Item> groups_;
    std::map<ItemId, std::size_t> places_; ///< In `items_`.
    std::map<std::pair<ItemId, std::string_view>, std::vector<const Item*>> sources_;
    std::vector<Loss> losses_;
    std::size_t entries_ = 0;
    std::size_t memory_ = 0;
    std::uint64_t data_size_ = 0;
};

} // namespace clfilter::heif
