#pragma once

#include "engine/shared/lane.hpp"

#include <condition_variable>
#include <deque>
#include <future>
#include <shared_mutex>

namespace clfilter {

/// Runs the scripts of all threads on a few lanes.
///
/// A driver takes one call at a time, and a small picture's calls cost more than its kernels. So a
/// thread that gets a lane takes along the scripts that came while it waited. None waits for
/// company: the busier the lanes are, the more share each launch.
class Combiner {
public:
    struct Size {
        int lanes = 1;
        std::size_t lane_bytes = 0; ///< Of the device's memory.
        std::size_t window = Lane::usual_window;

        /// The windows that scripts copy their own uploads into, and read their results from: of
        /// those at work, and of a few before and after them. Any other company borrows one from
        /// the engine, only while it has a lane.
        [[nodiscard]] int own_windows() const { return lanes + 4; }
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
    /// Scripts that will share a lane. The thread of the first leads them, and others may join
    /// until it has one.
    struct Company {
        [[nodiscard]] bool has_room_for(const ScriptLayout& layout, const Size& size) const;
        /// Lets go of `lock`, and then copies the script's uploads.
        void add(Script& script, std::unique_lock<std::mutex>& lock);

        std::vector<Script*> scripts;
        std::size_t bytes = 0;
        std::size_t uploaded = 0;
        std::size_t downloaded = 0;
        Mapping window;            ///< It may be null.
        std::shared_mutex loading; ///< Held by each thread that writes to the window.
        std::condition_variable may_start;
        std::promise<void> outcome;
        std::shared_future<void> done = outcome.get_future();
    };

    [[nodiscard]] bool has_free_lane() const { return !idle_.empty() || unopened_ > 0; }
    /// Null if too many are out. It lets go of `lock` meanwhile.
    Mapping take_window(std::unique_lock<std::mutex>& lock);
    void wake_next_leader();
    void lead(Company& company, std::unique_lock<std::mutex>& lock);

    Engine& engine_;
    Call call_;
    Size size_;
    std::mutex mutex_;
    int unopened_;
    std::vector<std::unique_ptr<Lane>> idle_;
    std::deque<Company*> waiting_;
    std::shared_ptr<int> window_token_ = std::make_shared<int>(); ///< Each window has a share.
    Tally tally_;
};

} // namespace clfilter
