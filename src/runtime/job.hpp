#pragma once

#include "batch/output_plan.hpp"
#include "filters/recipe.hpp"
#include "runtime/file_job.hpp"
#include "source/program_text.hpp"

namespace clfilter {

/// A chain, the files to run it over, and where the results go.
struct Job {
    std::vector<FilterText> filters;
    Selection selection;
    Destination destination;
    JobSettings settings;
    SourceOptions source;
    EngineOptions engine;
    int jobs = 1;
    int small_file_jobs = 1; ///< If more, those for small JPEGs that the device codes.
    double timeout = 60;     ///< Seconds for one launch of a user's kernel.
    bool dry_run = false;    ///< Only find out what would be written.
};

/// Hears how a job goes. If the chain has a user's kernel, that may be in a child process.
struct JobListener {
    BatchListener& batch;
    /// In place of `batch`, if the job is one file that was named as such, or for the file at which
    /// a join fails. A failure is then thrown too.
    std::function<void(const Entry&, const FileOutcome&)> only_file;
    /// The process is about to end for a signal. Other threads may be stuck with their locks.
    std::function<void(std::size_t done, std::size_t files)> interrupted;
    /// Some files were replaced and others failed. These journals say which.
    std::function<void(const std::string& journals)> left_unfinished;
};

/// False if a file of a batch failed. Other failures are Errors. This process must not have used
/// OpenCL if the chain has a user's kernel, and after a job in place it ignores interrupts.
bool run_job(const Job& job, Reporter& reporter, const JobListener& listener);

} // namespace clfilter
