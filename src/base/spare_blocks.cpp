#include "base/spare_blocks.hpp"

#include <utility>

namespace clfilter {

SpareBlocks::Block SpareBlocks::take(std::size_t size, const std::function<Block()>& make) {
    std::unique_lock lock(mutex_);
    if (std::exchange(size_, size) != size)
        spare_.clear();
    Block block = spare_.empty() ? nullptr : std::move(spare_.back());
    if (block)
        spare_.pop_back();
    lock.unlock();
    if (!block)
        block = make();
    return {block.get(), [block, size, home = weak_from_this()](std::uint8_t*) {
                if (const auto store = home.lock())
                    store->give_back(block, size);
            }};
}

void SpareBlocks::give_back(const Block& block, std::size_t size) {
    if (process_ != own_process_id()) // A fork may have got the lock while it was held.
        return;
    const std::lock_guard lock(mutex_);
    if (size == size_ && spare_.size() < most_.blocks && (spare_.size() + 1) * size <= most_.bytes)
        spare_.push_back(block);
}

void SpareBlocks::clear() {
    const std::lock_guard lock(mutex_);
    spare_.clear();
}

} // namespace clfilter
