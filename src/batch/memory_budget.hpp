#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace clfilter {

/// Bytes that threads share, so that their work together stays within a limit.
class MemoryBudget {
public:
    explicit MemoryBudget(std::size_t bytes) : total_(bytes), free_(bytes) {}

    /// Holds `bytes`, or the whole budget if that is less. It waits its turn, so small shares
    /// cannot starve a large one. A thread may hold only one at a time.
    class Share {
    public:
        Share(MemoryBudget& budget, std::size_t bytes)
            : budget_(budget), bytes_(std::min(bytes, budget.total_)) {
            std::unique_lock lock(budget.mutex_);
            const std::size_t ticket = budget.next_ticket_++;
            budget.changed_.wait(lock,
                                 [&] { return budget.turn_ == ticket && budget.free_ >= bytes_; });
            budget.free_ -= bytes_;
            ++budget.turn_;
            budget.changed_.notify_all();
        }
        Share(const Share&) = delete;
        Share& operator=(const Share&) = delete;
        ~Share() {
            const std::lock_guard lock(budget_.mutex_);
            budget_.free_ += bytes_;
            budget_.changed_.notify_all();
        }

    private:
        MemoryBudget& budget_;
        std::size_t bytes_;
    };

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t total_;
    std::size_t free_;
    std::size_t next_ticket_ = 0;
    std::size_t turn_ = 0;
};

} // namespace clfilter
