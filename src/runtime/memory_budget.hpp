#pragma once

#include <condition_variable>
#include <mutex>

namespace clfilter {

/// Bytes that threads share, so that their work together stays within a limit.
class MemoryBudget {
public:
    explicit MemoryBudget(std::size_t bytes) : total_(bytes), free_(bytes) {}

    [[nodiscard]] std::size_t total() const { return total_; }

    /// What one thread holds of it, at first nothing.
    class Share {
    public:
        explicit Share(MemoryBudget& budget) : budget_(budget) {}
        Share(const Share&) = delete;
        Share& operator=(const Share&) = delete;
        ~Share() { release(); }

        /// Holds `bytes` instead, unless they are not free or another thread is waiting.
        [[nodiscard]] bool try_hold(std::size_t bytes);
        /// Holds at least `bytes`, if they are free, for work that can no longer let go and wait.
        [[nodiscard]] bool try_grow(std::size_t bytes);
        /// Lets go, and then waits its turn for `bytes`, or for the whole budget if that is less.
        /// Small shares cannot starve a large one.
        void wait_for(std::size_t bytes);
        /// Gives back whatever it holds beyond `bytes`.
        void keep(std::size_t bytes);
        void release() { keep(0); }

    private:
        MemoryBudget& budget_;
        std::size_t bytes_ = 0;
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
