#pragma once

#include "batch/output_plan.hpp"
#include "filters/recipe.hpp"
#include "runtime/file_job.hpp"
#include "runtime/runtime.hpp"
#include "source/program_text.hpp"

namespace clfilter {

/// A chain, the files to run it over, and where the results go.
struct Job {
    std::vector<FilterText> filters;
    Selection selection;
    Destination destination;
    JobSettings settings;
    SourceOptions source;
    int jobs = 1;
    int most_device_jobs = 1;  ///< If more, the most for files that the device codes.
    double timeout = 60;       ///< Seconds for one launch of a user's kernel.
    bool dry_run = false;      ///< Only find out what would be written.
    bool always_turns = false; ///< Even if the chain `reads_like_pillow`.

    /// Whether its one input is no batch.
    [[nodiscard]] bool has_lone_file() const {
        return selection.is_one_file() && !destination.joins && !destination.sheet_columns &&
               destination.arrays != Destination::Arrays::several;
    }
};

/// Hears how a job goes, in the order of its files. It must not call the runtime: its thread holds
/// memory that the call might wait for.
struct JobListener {
    BatchListener& batch;
    /// In place of `batch`, if the job is one file that was named as such, or for the file at which
    /// a join fails. A failure is then thrown too.
    std::function<void(const Entry&, const FileOutcome&)> only_file = [](auto&&...) {};
    /// The process is about to end for a signal. Other threads may be stuck with their locks.
    std::function<void(std::size_t done, std::size_t files)> interrupted = [](auto&&...) {};
    /// Some files were replaced and others failed. These journals say which.
    std::function<void(const std::string& journals)> left_unfinished = [](auto&&...) {};
    ArrayResults* arrays = nullptr; ///< For a destination that has arrays.
};

/// A chain with a user's kernel runs in a worker process, and any other mostly in this one. False
/// if a file of a batch failed. Other failures are Errors, and it throws Cancelled soon after the
/// call's stop.
bool run_job(Runtime& runtime, const Job& job, const Call& call, const JobListener& given);

} // namespace clfilter
