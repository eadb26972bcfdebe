#pragma once

#include "pipeline/outputs.hpp"
#include "pipeline/overlap.hpp"
#include "pipeline/workers.hpp"
#include "pipeline/workplace.hpp"

#include <future>

namespace clfilter {

/// A pixel of a result that was to stay 1-bit is neither black nor white.
struct NotBilevel : std::exception {};

/// Filters pages, one after another. It belongs to one thread, and its arguments must outlive it.
class PageRunner {
public:
    PageRunner(const JobSettings& settings, std::shared_future<Workshop> workshop,
               Reporter& reporter)
        : settings_(settings), workshop_(std::move(workshop)), reporter_(reporter) {}

    /// The first call waits for the workshop.
    Workplace& workplace();
    /// Call before waiting for anything that a worker who needs memory may hold.
    void give_up_memory();

    /// Adds the reader's page to `outputs`, and says in `outcome` how that was done. With
    /// `overlap`, decoding begins before the workshop is ready.
    void run(ImageReader& reader, Outputs& outputs, FileOutcome& outcome,
             bool may_stay_bilevel = false);
    /// In place of that: copies all pages as they are coded. See `JobSettings::copied_format`.
    void copy(ImageReader& reader, Outputs& outputs, FileOutcome& outcome);

private:
    /// Filters each of the page's bands as grey, into the outputs' WaitingBands. False if the chain
    /// gives more than one channel for that.
    bool run_bands(ImageReader& reader, Outputs& outputs);
    void run_picture(ImageReader& reader, Outputs& outputs, FileOutcome& outcome,
                     bool may_stay_bilevel);
    void report_plan(const PagePlan& plan, const ImageReader& reader, Outputs& outputs) const;
    /// Runs the graph between the host's coders that it needs. `ahead` is a decoder that may have
    /// started already. It returns the time of each stage, in words.
    std::string run_graph(Workplace::Admission& admission, ImageReader& reader,
                          std::optional<ReadAhead>& ahead, RowSink& sink,
                          const std::vector<RowSink*>& saved, FileReport& report);

    const JobSettings& settings_;
    std::shared_future<Workshop> workshop_;
    Reporter& reporter_;
    std::optional<Workplace> workplace_;
};

} // namespace clfilter
