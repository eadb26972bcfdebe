#include "engine/pinned_store.hpp"

#include "base/sizes.hpp"

#include <utility>

namespace clfilter {

Mapping allocate_pinned(const Context& context, Queue& queue, std::size_t size) {
    return queue.map(Buffer(context, size, Buffer::Place::pinned_host), 0, size,
                     Queue::Access::both);
}

Mapping PinnedStore::take(const Context& context, Queue& queue, std::size_t size) {
    std::unique_lock lock(mutex_);
    if (std::exchange(size_, size) != size)
        spare_.clear();
    Mapping block = spare_.empty() ? nullptr : std::move(spare_.back());
    if (block)
        spare_.pop_back();
    lock.unlock();
    if (!block)
        block = allocate_pinned(context, queue, size);
    return {block.get(), [block, size, home = weak_from_this()](std::uint8_t*) {
                if (const auto store = home.lock())
                    store->give_back(block, size);
            }};
}

void PinnedStore::give_back(const Mapping& block, std::size_t size) {
    constexpr std::size_t most_bytes = 48 * mebibyte;
    const std::lock_guard lock(mutex_);
    if (size == size_ && (spare_.size() + 1) * size <= most_bytes)
        spare_.push_back(block);
}

void PinnedStore::free_spare() {
    const std::lock_guard lock(mutex_);
    spare_.clear();
}

} // namespace clfilter
