#include "runtime/batch_run.hpp"

#include "base/error.hpp"
#include "base/os/limits.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "runtime/pool.hpp"

#include <algorithm>
#include <mutex>

namespace clfilter {
namespace {

/// Filters and buffers do not know which file they work on.
std::string naming(const Entry& entry, const Error& error) {
    const std::string& path = error.parts().path;
    const bool named = path == printable(entry.path) ||
                       (!path.empty() && path == printable(entry.output)) ||
                       path == "standard input";
    return (named ? "" : printable(entry.path) + ": ") + error.what();
}

FileOutcome attempt(const Entry& entry, const Work& work) {
    if (!entry.is_wanted() && entry.error == 0)
        return {.skip = entry.skip};
    const Stopwatch watch;
    FileOutcome outcome;
    try {
        entry.expect_listed();
        work(entry, outcome);
    } catch (const Error& error) {
        if (error.fault() == Fault::kernel || error.fault() == Fault::device)
            throw;
        outcome.error = naming(entry, error);
    } catch (const std::bad_alloc& error) {
        outcome.error = printable(entry.path) + ": " + cause_of(error);
    }
    outcome.ms = watch.ms();
    return outcome;
}

} // namespace

void InOrder::finished(const Entry& entry, const FileOutcome& outcome) {
    early_.emplace(&entry - entries_.data(), outcome);
    for (; const auto next = early_.extract(told_); ++told_)
        listener_.finished(entries_[told_], next.mapped());
}

void InOrder::end() {
    for (const auto& [index, outcome] : early_)
        listener_.finished(entries_[index], outcome);
    listener_.end();
}

bool run_batch(const std::vector<Entry>& entries, int jobs, const std::function<Work()>& make_work,
               BatchListener& listener, const Call& call) {
    std::mutex mutex;
    bool any_failed = false;
    const auto tell = [&](std::size_t index, const FileOutcome& outcome) {
        const std::lock_guard lock(mutex);
        if (entries[index].is_wanted())
            listener.progress();
        any_failed |= !outcome.error.empty();
        listener.finished(entries[index], outcome);
    };

    listener.begin(count_wanted(entries));
    try {
        run_for_each(entries.size(), most_jobs(jobs, entries), call, [&] {
            return [&, work = make_work()](std::size_t index) {
                tell(index, attempt(entries[index], work));
            };
        });
    } catch (...) {
        listener.end();
        throw;
    }
    listener.end();
    return !any_failed;
}

std::size_t count_wanted(const std::vector<Entry>& entries) {
    return std::count_if(entries.begin(), entries.end(), std::mem_fn(&Entry::is_wanted));
}

int most_jobs(int jobs, const std::vector<Entry>& entries) {
    return static_cast<int>(std::clamp<std::size_t>(count_wanted(entries), 1, jobs));
}

} // namespace clfilter
