#pragma once

#include "base/os/atomic_file.hpp"
#include "base/os/file_status.hpp"
#include "base/reporter.hpp"
#include "batch/journal.hpp"

namespace clfilter {

/// The care that replacing an input takes, from before it is read until its result is committed.
class Replacement {
public:
    /// See `Journal::Claim` for `before_waiting`.
    Replacement(Journal& journal, std::string path, const std::function<void()>& before_waiting);

    [[nodiscard]] bool is_done_already() const { return journal_.is_done(path_); }
    /// What the file system will lose when `result` takes the file's place.
    static void report_losses(const AtomicFile& result, Reporter& reporter);
    /// Call before `result` is committed, while interrupts are held. A file Error if another
    /// program has changed the file meanwhile.
    void prepare(const AtomicFile& result) const;
    /// Call after it is committed.
    void warn_of_changes(const AtomicFile& result, Reporter& reporter) const;

private:
    Journal& journal_;
    std::string path_;
    Journal::Claim claim_;
    FileStatus status_;
};

} // namespace clfilter
