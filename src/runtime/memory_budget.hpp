#pragma once

#include "base/reporter.hpp"

#include <condition_variable>
#include <list>
#include <mutex>

namespace clfilter {

/// Bytes that threads share, so that their work together stays within a limit.
class MemoryBudget {
public:
    explicit MemoryBudget(std::size_t bytes) : limit_(bytes) {}

    [[nodiscard]] std::size_t limit() const { return limit_; }

    /// Keeps so many bytes from the shares, for as long as the result lives. It never waits.
    [[nodiscard]] std::shared_ptr<void> set_aside(std::size_t bytes);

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
        /// Small shares cannot starve a large one. It throws Cancelled at a `stop`.
        void wait_for(std::size_t bytes, const std::stop_token& stop = {});
        /// Gives back whatever it holds beyond `bytes`.
        void keep(std::size_t bytes);
        void release() { keep(0); }

    private:
        MemoryBudget& budget_;
        std::size_t bytes_ = 0;
    };

private:
    /// What the shares may hold together. At least a byte, so that they still take turns.
    [[nodiscard]] std::size_t total() const {
        return std::max<std::size_t>(limit_ - std::min(limit_, aside_), 1);
    }

    const std::size_t limit_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::size_t aside_ = 0;
    std::size_t held_ = 0;
    std::list<const Share*> waiting_;
};

} // namespace clfilter
