#pragma once

#include <array>
#include <condition_variable>
#include <functional>
#include <mutex>

namespace clfilter {

/// Ends the work on a page because an earlier one has failed.
struct Stopped : std::exception {};

/// Lets threads do something in the order of their numbers, from 0.
class Turns {
public:
    [[nodiscard]] bool has_reached(std::size_t number) const;
    /// Calls `while_waiting` five times a second. It throws Stopped if the turn will never come.
    void wait_for(std::size_t number, const std::function<void()>& while_waiting);
    void pass();
    void stop();

private:
    mutable std::mutex mutex_;
    /// By number, so that passing wakes only the next thread.
    std::array<std::condition_variable, 64> changed_;
    std::size_t now_ = 0;
    bool is_stopped_ = false;
};

/// One page's place among those that write to the same outputs.
struct Turn {
    Turns& turns;
    std::size_t number = 0;
    std::function<void()> while_waiting;

    [[nodiscard]] bool has_come() const { return turns.has_reached(number); }
    void wait() const { turns.wait_for(number, while_waiting); }
};

} // namespace clfilter
