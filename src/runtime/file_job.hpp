#pragma once

#include "runtime/page_thread.hpp"

namespace clfilter {

/// Filters files, one after another. It belongs to one thread, and its arguments must outlive it.
class FileRunner {
public:
    explicit FileRunner(const RunningJob& job) : job_(job), settings_(job.settings), thread_(job) {}

    /// On any Error the main output's name still holds what it held before.
    void run(const Entry& entry, FileOutcome& outcome);
    /// Gives each page or frame a file of its own. An Error leaves those that were done before it.
    void split(const Entry& entry, FileOutcome& outcome, bool skips_existing);
    /// The outcome's result is a Measured of all pages, as `to_wire` gives it.
    void measure(const Entry& entry, FileOutcome& outcome);

private:
    /// False if a page was to stay 1-bit and cannot.
    bool convert(const Entry& entry, FileReport& report, const Replacement* replacement,
                 bool may_stay_bilevel, FileOutcome& outcome);
    ReadOptions begin_file(const Entry& entry);
    std::unique_ptr<ImageReader> open(const Entry& entry, FileReport& report);
    /// Filters all pages of the file that `first` has opened.
    void append_all(std::unique_ptr<ImageReader> first, Outputs& outputs, FileOutcome& outcome,
                    bool may_stay_bilevel = false);

    const RunningJob& job_;
    const JobSettings& settings_;
    PageThread thread_;
};

} // namespace clfilter
