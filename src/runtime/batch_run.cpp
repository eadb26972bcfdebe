#include "runtime/batch_run.hpp"

#include "base/error.hpp"
#include "base/os/limits.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>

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

class Batch {
public:
    Batch(const std::vector<Entry>& entries, BatchListener& listener)
        : entries_(entries), listener_(listener) {}

    void serve(const std::function<Work()>& make_work) {
        try {
            const Work work = make_work();
            while (const auto index = take())
                give(*index, attempt(entries_[*index], work));
        } catch (...) {
            const std::lock_guard lock(mutex_);
            if (!failure_)
                failure_ = std::current_exception();
        }
    }

    /// Call when every `serve` has returned.
    bool end() {
        for (const auto& [index, outcome] : early_)
            listener_.finished(entries_[index], outcome);
        listener_.end();
        if (failure_)
            std::rethrow_exception(failure_);
        return !any_failed_;
    }

private:
    std::optional<std::size_t> take() {
        const std::lock_guard lock(mutex_);
        if (failure_ || taken_ == entries_.size())
            return std::nullopt;
        return taken_++;
    }

    void give(std::size_t index, FileOutcome outcome) {
        const std::lock_guard lock(mutex_);
        if (entries_[index].is_wanted())
            listener_.progress();
        any_failed_ |= !outcome.error.empty();
        early_.emplace(index, std::move(outcome));
        for (; const auto next = early_.extract(told_); ++told_)
            listener_.finished(entries_[told_], next.mapped());
    }

    const std::vector<Entry>& entries_;
    BatchListener& listener_;
    std::mutex mutex_;
    std::size_t taken_ = 0;
    std::size_t told_ = 0;
    std::map<std::size_t, FileOutcome> early_; ///< Outcomes that wait for an earlier entry's.
    std::exception_ptr failure_;
    bool any_failed_ = false;
};

} // namespace

bool run_batch(const std::vector<Entry>& entries, int jobs, const std::function<Work()>& make_work,
               BatchListener& listener) {
    listener.begin(count_wanted(entries));
    Batch batch(entries, listener);
    {
        std::vector<std::jthread> others;
        try {
            for (int i = most_jobs(jobs, entries); i > 1; --i)
                others.emplace_back([&] { batch.serve(make_work); });
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer do it all.
        }
        batch.serve(make_work);
    }
    return batch.end();
}

std::size_t count_wanted(const std::vector<Entry>& entries) {
    return std::count_if(entries.begin(), entries.end(), std::mem_fn(&Entry::is_wanted));
}

int most_jobs(int jobs, const std::vector<Entry>& entries) {
    return static_cast<int>(std::clamp<std::size_t>(count_wanted(entries), 1, jobs));
}

} // namespace clfilter
