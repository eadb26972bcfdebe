#pragma once

#include "base/reporter.hpp"

#include <array>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace clfilter {

/// Threads that take tasks from one source, a task at a time. Each task has its turn to write. A
/// failure waits for its turn, and ends all later tasks.
class Pool {
public:
    /// A thread calls it five times a second while it waits. It may throw.
    using WhileWaiting = std::function<void()>;

    /// One task's place among those that write to the same outputs.
    struct Turn {
        Pool& pool;
        WhileWaiting while_waiting;
        std::size_t number = 0;

        [[nodiscard]] bool has_come() const { return pool.turn_ == number && !pool.has_failed_; }
        /// It throws Cancelled if the turn will never come.
        void wait() const;
    };

    using Task = std::function<void(const Turn&)>;
    /// Gives the tasks in their order, and then an empty one. One thread calls it at a time. If it
    /// blocks, it must call its argument now and then.
    using Source = std::function<Task(const WhileWaiting&)>;

    explicit Pool(Call call);

    /// Throws Cancelled if a task has failed or the call is stopped. Any thread may call it.
    void expect_running() const;

    /// Does tasks on this thread, until there are none or one has failed.
    void serve(const Source& next, const WhileWaiting& while_waiting);
    /// What `work` throws is the pool's failure, unless it has one.
    void attempt(const std::function<void()>& work);
    /// Starts so many further threads, or as many as can be. Each attempts `body`.
    void add_threads(int count, const std::function<void()>& body);
    /// Waits for those threads, and throws the failure, if there was one.
    void finish();

private:
    Task take(const Source& next, Turn& turn);
    void wait_until(std::condition_variable& changed, const Turn& turn,
                    const std::function<bool()>& holds);

    Call call_;
    std::size_t awake_; ///< The turns after the current one whose threads do not sleep.
    std::mutex mutex_;
    std::condition_variable source_free_;
    /// By number, so that passing the turn wakes only two threads.
    std::array<std::condition_variable, 64> turn_passed_;
    bool is_source_busy_ = false;
    bool is_exhausted_ = false;
    std::size_t taken_ = 0;
    std::atomic<std::size_t> turn_ = 0;
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr failure_;
    std::vector<std::jthread> threads_;
};

/// Does the numbers from 0 to `count`, which do not wait for each other. None is begun after a
/// failure. Each thread has its own work from `make_work`.
void run_for_each(std::size_t count, int threads, const Call& call,
                  const std::function<std::function<void(std::size_t)>()>& make_work);

} // namespace clfilter
