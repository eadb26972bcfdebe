#pragma once

#include "batch/journals.hpp"
#include "runtime/chain_request.hpp"
#include "runtime/job.hpp"

namespace clfilter {

// The pixels' part of a job, in whichever process does it. The chain is settled by then.

struct FileWork {
    const Job& job;
    const ChainRequest& chain;
    const std::vector<Entry>& entries;
    Journals* journals;
    std::atomic<std::size_t>& files_done;
    const JobListener& listener;
};

/// `run_job`, once the outputs have their names. The listener hears of the entries in any order.
bool run_entries(Runtime& runtime, const Job& job, ChainRequest& chain,
                 const ChainFiles& chain_files, const std::vector<Entry>& entries, const Call& call,
                 const JobListener& listener);

/// Chooses the device and the threads, and connects the job's source of pages to its sink.
bool run_files(Runtime& runtime, const FileWork& work, const Call& call);

} // namespace clfilter
