#include "runtime/memory_budget.hpp"

#include <algorithm>
#include <utility>

namespace clfilter {

std::shared_ptr<void> MemoryBudget::set_aside(std::size_t bytes) {
    {
        const std::lock_guard lock(mutex_);
        aside_ += bytes;
    }
    changed_.notify_all(); // Whoever waits for the whole budget now waits for less.
    return {this, [bytes](MemoryBudget* budget) {
                const std::lock_guard lock(budget->mutex_);
                budget->aside_ -= bytes;
                budget->changed_.notify_all();
            }};
}

bool MemoryBudget::Share::try_hold(std::size_t bytes) {
    const std::lock_guard lock(budget_.mutex_);
    if (!budget_.waiting_.empty() || budget_.held_ - bytes_ + bytes > budget_.total())
        return false;
    budget_.held_ += bytes - std::exchange(bytes_, bytes);
    return true;
}

bool MemoryBudget::Share::try_grow(std::size_t bytes) {
    const std::lock_guard lock(budget_.mutex_);
    const std::size_t more = std::max(std::min(bytes, budget_.total()), bytes_) - bytes_;
    if (more > 0 && budget_.held_ + more > budget_.total())
        return false;
    budget_.held_ += more;
    bytes_ += more;
    return true;
}

void MemoryBudget::Share::wait_for(std::size_t bytes, const std::stop_token& stop) {
    release();
    std::unique_lock lock(budget_.mutex_);
    const auto place = budget_.waiting_.insert(budget_.waiting_.end(), this);
    const bool is_free = budget_.changed_.wait(lock, stop, [&] {
        return budget_.waiting_.front() == this &&
               budget_.held_ + std::min(bytes, budget_.total()) <= budget_.total();
    });
    budget_.waiting_.erase(place);
    budget_.changed_.notify_all();
    if (!is_free)
        throw Cancelled();
    bytes_ = std::min(bytes, budget_.total());
    budget_.held_ += bytes_;
}

void MemoryBudget::Share::keep(std::size_t bytes) {
    const std::lock_guard lock(budget_.mutex_);
    const std::size_t spare = bytes_ - std::min(bytes_, bytes);
    budget_.held_ -= spare;
    bytes_ -= spare;
    budget_.changed_.notify_all();
}

} // namespace clfilter
