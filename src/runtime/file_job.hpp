#pragma once

#include "batch/journals.hpp"
#include "runtime/page_worker.hpp"

#include <atomic>
#include <future>

namespace clfilter {

/// What the workers of a run share.
struct RunningJob {
    std::shared_future<JobResources> resources;
    Journals* journals = nullptr; ///< Null unless each file is replaced in place.
    bool is_batch = false;        ///< Whether there is more than one file.
    /// The inputs whose outputs are in place. It is exact at the moment of an interrupt.
    std::atomic<std::size_t> written = 0;
    std::atomic<std::size_t> done_already = 0; ///< Those that the journal spared.
};

/// Filters files, one after another. It belongs to one thread, and its arguments must outlive it.
class FileRunner {
public:
    FileRunner(const JobSettings& settings, RunningJob& state, Reporter& reporter)
        : settings_(settings), state_(state), reporter_(reporter),
          worker_(settings, state.resources, reporter) {}

    /// On any Error the outputs' names still hold what they held before.
    void run(const Entry& entry, FileOutcome& outcome);
    /// Gives each page or frame a file of its own. An Error leaves those that were done before it.
    void split(const Entry& entry, FileOutcome& outcome, bool skips_existing);

private:
    /// False if a page was to stay 1-bit and cannot.
    bool convert(const Entry& entry, FileReport& report, const Replacement* replacement,
                 bool may_stay_bilevel, FileOutcome& outcome);
    ReadOptions begin_file(const Entry& entry);

    const JobSettings& settings_;
    RunningJob& state_;
    Reporter& reporter_;
    PageWorker worker_;
};

} // namespace clfilter
