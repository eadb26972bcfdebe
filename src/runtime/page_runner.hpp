#pragma once

#include "runtime/batch_run.hpp"
#include "runtime/outputs.hpp"
#include "runtime/overlap.hpp"
#include "runtime/page_executor.hpp"
#include "runtime/pool.hpp"

namespace clfilter {

/// A pixel of a result that was to stay 1-bit is neither black nor white.
struct NotBilevel : std::exception {};

struct PageOptions {
    /// Whether a 1-bit page is written as one. That throws NotBilevel if its result is not.
    bool may_stay_bilevel = false;
    /// Set if other threads write to the same outputs. A page with bands must have its turn
    /// already.
    const Pool::Turn* turn = nullptr;
};

/// Filters pages, one after another. It belongs to one thread, and its arguments must outlive it.
class PageRunner {
public:
    /// `settings` stand for the job's.
    PageRunner(const RunningJob& job, const JobSettings& settings)
        : job_(job), settings_(settings) {}

    /// The first call waits for the job's resources.
    PageExecutor& executor();
    /// Call before waiting for anything that a thread that needs memory may hold.
    void give_up_memory(bool trims = true);

    /// Adds the reader's page to `outputs`, and says in `outcome` how that was done. With
    /// `overlap`, decoding begins before the device is ready.
    void run(ImageReader& reader, Outputs& outputs, FileOutcome& outcome,
             const PageOptions& options = {});
    /// In place of that: copies all pages as they are coded. See `JobSettings::copied_format`.
    void copy(ImageReader& reader, Outputs& outputs, FileOutcome& outcome);
    /// In place of that: gives what the page adds to the statistics of its stack, in the pass that
    /// is under way. Nothing if they are complete.
    std::vector<StackStatistics::Part> survey(ImageReader& reader, Outputs& none);

private:
    /// Filters each of the page's bands as grey, into the outputs' WaitingBands. False if the chain
    /// gives more than one channel for that.
    bool run_bands(ImageReader& reader, Outputs& outputs);
    void run_chain(ImageReader& reader, Outputs& outputs, FileOutcome& outcome,
                   const PageOptions& options);
    /// Gives the sinks of the planes that the chain saves.
    std::vector<RowSink*> begin_pages(const PagePlan& plan, const ImageReader& reader,
                                      Outputs& outputs, std::optional<int> depth) const;
    void report_plan(const PagePlan& plan, const ImageReader& reader, Outputs& outputs) const;
    /// Runs the graph between the host's coders that it needs. `ahead` is a decoder that may have
    /// started already. It returns the time of each stage, in words.
    std::string run_graph(PageExecutor::Admission& admission, ImageReader& reader,
                          std::optional<ReadAhead>& ahead, RowSink& sink,
                          const std::vector<RowSink*>& saved, FileReport& report);

    const RunningJob& job_;
    const JobSettings& settings_;
    std::optional<PageExecutor> executor_;
    /// The last page's. It is freed later, since other threads wait for the turn to pass.
    std::optional<Graph> spent_;
};

} // namespace clfilter
