#pragma once

#include "base/reporter.hpp"
#include "batch/listing.hpp"
#include "runtime/coders.hpp"

#include <functional>
#include <map>

namespace clfilter {

/// What became of one entry.
struct FileOutcome {
    std::string error; ///< Empty unless it failed.
    std::string result;
    double ms = 0;
    std::vector<std::string> warnings;
    Skip skip = Skip::no; ///< Why it was left out, whether that was planned or found by the work.
    std::string device;   ///< Empty unless an output was written, and then `coders` tell how.
    Coders coders;
    std::vector<std::string> saved; ///< The outputs beside the entry's own.
};

/// Hears of a batch as it runs, from one thread at a time.
class BatchListener {
public:
    virtual ~BatchListener() = default;
    /// Before any work, and after all of it. A batch that has begun ends, unless it is a join that
    /// fails.
    virtual void begin(std::size_t /*wanted*/) {}
    virtual void end() {}
    /// The work on one more file has ended.
    virtual void progress() {}
    /// Skipped entries too.
    virtual void finished(const Entry& entry, const FileOutcome& outcome) = 0;
};

/// Passes outcomes on in the order of the entries. Those that still wait for an earlier one go at
/// the end.
class InOrder : public BatchListener {
public:
    InOrder(const std::vector<Entry>& entries, BatchListener& listener)
        : entries_(entries), listener_(listener) {}

    void begin(std::size_t wanted) override { listener_.begin(wanted); }
    void progress() override { listener_.progress(); }
    void finished(const Entry& entry, const FileOutcome& outcome) override;
    void end() override;

private:
    const std::vector<Entry>& entries_;
    BatchListener& listener_;
    std::map<std::size_t, FileOutcome> early_;
    std::size_t told_ = 0;
};

/// Does one file. Its Error and its time are filled in for it.
using Work = std::function<void(const Entry&, FileOutcome&)>;

/// Does each wanted entry on one of `jobs` threads, each with a Work of its own from `make_work`.
/// The listener hears of each as soon as it has ended.
///
/// False if a file failed. A failure is that file's alone, unless it is the device's or a kernel's.
/// Then no more files are begun, the listener hears only of those that ended otherwise, and the
/// Error is thrown.
bool run_batch(const std::vector<Entry>& entries, int jobs, const std::function<Work()>& make_work,
               BatchListener& listener, const Call& call);

std::size_t count_wanted(const std::vector<Entry>& entries);
/// `jobs`, or fewer if there are fewer files, but at least 1.
int most_jobs(int jobs, const std::vector<Entry>& entries);

} // namespace clfilter
