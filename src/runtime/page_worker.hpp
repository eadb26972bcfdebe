#pragma once

#include "runtime/page_runner.hpp"

namespace clfilter {

class PageWorker;

/// The work on one page. It touches what other tasks write to only once its turn has come.
using PageTask = std::function<void(PageWorker&)>;
/// Gives the tasks in their order, and then an empty one. One thread calls it at a time. If it
/// blocks, it must call `while_waiting` now and then.
using NextTask = std::function<PageTask(const std::function<void()>& while_waiting)>;

/// One thread that does the tasks of a source of pages, alone or in a pool with others.
class PageWorker {
public:
    /// `reporter` must outlive it.
    PageWorker(const JobSettings& settings, std::shared_future<JobResources> resources,
               Reporter& reporter);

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
    void append(ImageReader& reader, Outputs& outputs, FileOutcome& outcome);

private:
    class Pool;

    void share_cores(bool shares);

    const JobSettings alone_;
    JobSettings settings_;
    std::shared_future<JobResources> resources_;
    Reporter& reporter_;
    PageRunner pages_;
    const Turn* turn_ = nullptr; ///< That of the current task.
};

} // namespace clfilter
