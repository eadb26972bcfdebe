#pragma once

#include "runtime/job_work.hpp"

namespace clfilter {

// The work of a job whose chain has a user's kernel, as requests to a worker process.

/// As `run_files`. The listener still hears all in this process.
bool run_files_in_worker(Runtime& runtime, const FileWork& work, const Call& call);

struct FilterFiles {
    using Reply = bool;
    static constexpr bool keeps_worker = true;

    /// A call of the listener.
    struct Event {
        enum class Kind { begin, progress, finished, only_file, end };

        Kind kind = Kind::begin;
        std::size_t number = 0; ///< The entry's index, or for `begin` the count of files.
        FileOutcome outcome;
        ArrayForm form; ///< Of the entry's result, if that stays in memory.
        Bytes numbers;
    };

    Job job;
    std::string format; ///< An extension of `JobSettings::format`, or empty.
    ChainRequest chain;
    std::vector<Entry> entries;
    std::map<std::size_t, std::string> held; ///< The entries that lie in memory, as files.
    std::vector<Journals::Part> journals;

    Reply serve(Runtime& runtime, const Call& call,
                const std::function<void(const Event&)>& tell) const;
};

} // namespace clfilter
