#include "engine/tables.hpp"

namespace clfilter {
namespace {

Bytes filled(const Table& table) {
    Bytes bytes(table.bytes());
    table.fill(bytes.data());
    return bytes;
}

Buffer upload(const Table& table, const Context& context, Queue& queue) {
    Buffer buffer(context, table.bytes());
    if (context.info().shares_host_memory) {
        table.fill(queue.map(buffer, 0, table.bytes(), Queue::Access::overwrite).get());
    } else {
        queue.write(buffer, 0, filled(table));
    }
    queue.finish(); // Other queues may read it from now on.
    return buffer;
}

} // namespace

std::shared_ptr<TableStore::Entry> TableStore::entry_of(const Table& table) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Entry> entry = entries_[table.key].lock();
    if (!entry) {
        entries_[table.key] = entry = std::make_shared<Entry>();
        std::erase_if(entries_, [](const auto& known) { return known.second.expired(); });
    }
    return entry;
}

std::shared_ptr<const Buffer> TableStore::get(const Table& table, const Context& context,
                                              Queue& queue) {
    const std::shared_ptr<Entry> entry = entry_of(table);
    const std::lock_guard filling(entry->filling);
    if (entry->buffer.size() == 0)
        entry->buffer = upload(table, context, queue);
    return {entry, &entry->buffer};
}

std::shared_ptr<const Bytes> TableStore::on_host(const Table& table) {
    // To copy one is quicker than to look for it.
    const std::shared_ptr<Entry> entry =
        table.is_held ? std::make_shared<Entry>() : entry_of(table);
    const std::lock_guard filling(entry->filling);
    if (entry->bytes.empty())
        entry->bytes = filled(table);
    return {entry, &entry->bytes};
}

} // namespace clfilter
