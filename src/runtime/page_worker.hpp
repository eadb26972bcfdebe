#pragma once

#include "runtime/page_runner.hpp"

namespace clfilter {

class PageWorker;

/// The work on one page. It touches what other tasks write to only once its turn has come.
using PageTask = std::function<void(PageWorker&)>;
/// As `Pool::Source`.
using NextTask = std::function<PageTask(const Pool::WhileWaiting&)>;

/// One thread that does the tasks of a source of pages, alone or in a pool with others.
class PageWorker {
public:
    explicit PageWorker(const RunningJob& job)
        : job_(job), settings_(job.settings), pages_(job, settings_) {}

    /// While other workers share the cores, these give a page's coders no further threads.
    [[nodiscard]] const JobSettings& settings() const { return settings_; }
    [[nodiscard]] PageRunner& pages() { return pages_; }

    /// Does all tasks. The first is mostly the only one, and has all cores to itself. If `spreads`,
    /// further workers start for the rest. A failure is thrown once all tasks before it are done,
    /// and no later task gets its turn.
    void run_in_order(const NextTask& next, bool spreads);

    // For a task:
    void wait_for_turn() const { turn_->wait(); }
    /// Waits for the turn, and then has all cores until the task ends.
    void work_alone();
    /// Adds the reader's page to `outputs` that other tasks write to as well. It is filtered at
    /// once, and written in its turn.
    void append(ImageReader& reader, Outputs& outputs, FileOutcome& outcome,
                bool may_stay_bilevel = false);

private:
    /// `before` comes before each task.
    void serve(Pool& pool, const NextTask& next, const std::function<void()>& before);
    void share_cores(bool shares);

    const RunningJob& job_;
    JobSettings settings_;
    PageRunner pages_;
    const Pool::Turn* turn_ = nullptr; ///< That of the current task.
};

} // namespace clfilter
