#pragma once

#include "runtime/page_runner.hpp"

namespace clfilter {

class PageThread;

/// The work on one page. It touches what other tasks write to only once its turn has come.
using PageTask = std::function<void(PageThread&)>;
/// As `Pool::Source`.
using NextTask = std::function<PageTask(const Pool::WhileWaiting&)>;

/// One thread that does the tasks of a source of pages, alone or in a pool with others.
class PageThread {
public:
    explicit PageThread(const RunningJob& job)
        : job_(job), settings_(job.settings), pages_(job, settings_) {}

    /// While other threads share the cores, these give a page's coders no further threads.
    [[nodiscard]] const JobSettings& settings() const { return settings_; }
    [[nodiscard]] PageRunner& pages() { return pages_; }

    /// Does all tasks. The first is mostly the only one, and has all cores to itself. If `spreads`,
    /// further threads start for the rest. A failure is thrown once all tasks before it are done,
    /// and no later task gets its turn.
    void run_in_order(const NextTask& next, bool spreads);

    // For a task:
    void wait_for_turn() const { turn_->wait(); }
    /// For the task's reader to call while its pipe is silent.
    [[nodiscard]] Pool::WhileWaiting watch_pool() const {
        return std::bind_front(&Pool::expect_running, &turn_->pool);
    }
    /// For the pages that follow.
    void use_statistics(std::shared_ptr<const StackStatistics> statistics) {
        settings_.statistics = std::move(statistics);
    }
    /// Waits for the turn, and then has all cores until the task ends.
    void work_alone();
    /// Adds the reader's page to `outputs` that other tasks write to as well. It is filtered at
    /// once, and written in its turn.
    void append(ImageReader& reader, Outputs& outputs, FileOutcome& outcome,
                bool may_stay_bilevel = false);

private:
    /// `before` comes before each task.
    void serve(Pool& pool, const NextTask& next, const std::function<void()>& before);
    void use_one_core(bool only_one);

    const RunningJob& job_;
    JobSettings settings_;
    PageRunner pages_;
    const Pool::Turn* turn_ = nullptr; ///< That of the current task.
};

} // namespace clfilter
