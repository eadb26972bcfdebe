#pragma once

#include "base/stopwatch.hpp"
#include "cli/console.hpp"
#include "runtime/batch_run.hpp"

#include <map>

namespace clfilter {

/// What the user sees of a batch: each error, a progress bar on a terminal, and a summary.
class BatchReport : public BatchListener {
public:
    /// Prints the result of an entry, if the command has one.
    using Print = std::function<void(const Entry&, const FileOutcome&)>;

    /// `verb` says in the summary what happened to a file that did not fail: "written".
    /// `one_file` needs no summary if it went well.
    BatchReport(Console& console, std::string verb, bool one_file, Print print)
        : console_(console), verb_(std::move(verb)), one_file_(one_file), print_(std::move(print)) {
    }

private:
    void begin(std::size_t wanted) override;
    void end() override;
    void progress() override;
    void finished(const Entry& entry, const FileOutcome& outcome) override;
    void show_progress();

    Console& console_;
    std::string verb_;
    bool one_file_;
    Print print_;
    Stopwatch watch_;
    double shown_ms_ = 0;
    std::size_t wanted_ = 0;
    std::size_t ended_ = 0;
    std::size_t done_ = 0;
    std::size_t failed_ = 0;
    std::map<Skip, std::size_t> skipped_;
};

} // namespace clfilter
