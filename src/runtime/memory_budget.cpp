#include "runtime/memory_budget.hpp"

#include <algorithm>

namespace clfilter {

bool MemoryBudget::Share::try_hold(std::size_t bytes) {
    const std::lock_guard lock(budget_.mutex_);
    if (budget_.turn_ != budget_.next_ticket_ || bytes > budget_.free_ + bytes_)
        return false;
    budget_.free_ = budget_.free_ + bytes_ - bytes;
    bytes_ = bytes;
    return true;
}

bool MemoryBudget::Share::try_grow(std::size_t bytes) {
    const std::lock_guard lock(budget_.mutex_);
    const std::size_t more = std::min(bytes, budget_.total_) - std::min(bytes, bytes_);
    if (more > budget_.free_)
        return false;
    budget_.free_ -= more;
    bytes_ += more;
    return true;
}

void MemoryBudget::Share::wait_for(std::size_t bytes) {
    release();
    bytes = std::min(bytes, budget_.total_);
    std::unique_lock lock(budget_.mutex_);
    const std::size_t ticket = budget_.next_ticket_++;
    budget_.changed_.wait(lock, [&] { return budget_.turn_ == ticket && budget_.free_ >= bytes; });
    budget_.free_ -= bytes;
    bytes_ = bytes;
    ++budget_.turn_;
    budget_.changed_.notify_all();
}

void MemoryBudget::Share::keep(std::size_t bytes) {
    const std::lock_guard lock(budget_.mutex_);
    const std::size_t spare = bytes_ - std::min(bytes_, bytes);
    budget_.free_ += spare;
    bytes_ -= spare;
    budget_.changed_.notify_all();
}

} // namespace clfilter
