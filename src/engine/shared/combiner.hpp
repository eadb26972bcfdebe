#pragma once

#include "engine/shared/lane.hpp"

#include <condition_variable>
#include <deque>

namespace clfilter {

/// Runs the scripts of all threads on a few lanes.
///
/// A driver takes one call at a time, and a small picture's calls cost more than its kernels. So a
/// thread that finds a lane free takes along the scripts that are waiting. None waits for company:
/// the busier the lanes are, the more share each launch.
class Combiner {
public:
    struct Size {
        int lanes = 1;
        std::size_t lane_bytes = 0; ///< Of the device's memory.
    };
    struct Tally {
        std::size_t scripts = 0;
        std::size_t launches = 0;
    };

    Combiner(Engine& engine, Call call, Size size)
        : engine_(engine), call_(std::move(call)), size_(size), unopened_(size.lanes) {}

    [[nodiscard]] bool has_room_for(const ScriptLayout& layout) const {
        return Lane::bytes_for(layout) <= size_.lane_bytes;
    }
    /// Returns once the script can deliver. A failure of the device is thrown for all that shared
    /// the lane.
    void run(Script& script);
    /// Frees the memory of the lanes that are not at work.
    void close_idle_lanes();
    [[nodiscard]] Tally tally();

private:
    struct Waiter {
        Script& script;
        bool is_taken = false;
        bool is_done = false;
        std::exception_ptr failure;
        std::condition_variable woken;
    };

    std::vector<Waiter*> take_company(Waiter& first);
    void lead(Waiter& first, std::unique_lock<std::mutex>& lock);

    Engine& engine_;
    Call call_;
    Size size_;
    std::mutex mutex_;
    int unopened_;
    std::vector<std::unique_ptr<Lane>> idle_;
    std::deque<Waiter*> waiting_;
    Tally tally_;
};

} // namespace clfilter
