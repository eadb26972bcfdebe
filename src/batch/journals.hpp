#pragma once

#include "base/os/filesystem.hpp"
#include "batch/journal.hpp"
#include "batch/listing.hpp"

#include <memory>

namespace clfilter {

/// Which journal each file of a run belongs to: one in which another run of the job has it, or else
/// the nearest above it, or else a new one. A new one always lies above its files, so that a later
/// run finds it from any of them, whatever else that run is given and whatever it may write.
class Journals {
public:
    /// `job` is all that decides what a file becomes. Failures are file Errors.
    Journals(const std::string& job, const std::vector<Entry>& entries, Journal::Access access);

    /// One of them, and the run's files that belong to it.
    struct Part {
        std::string path;
        Journal::Access access = Journal::Access::look;
        std::vector<std::string> files;
    };

    [[nodiscard]] std::vector<Part> parts() const;
    /// For another process that does the files of a run. It begins and closes nothing.
    explicit Journals(const std::vector<Part>& parts);

    /// `path` is that of one of the wanted entries.
    [[nodiscard]] Journal& of(const std::string& path) const { return *by_file_.at(path); }
    /// Where they are, for a message.
    [[nodiscard]] std::string names() const;
    /// Call when every file is done.
    void close();

private:
    using Found = std::vector<Journal*>;

    /// Those that earlier runs have left in the folder and above it, the nearest first.
    const Found& found_above(const fs::path& folder);
    Journal& open(const fs::path& folder, Journal::Access access);
    /// Null unless an unfinished run has the file `real`.
    Journal* earlier_for(const fs::path& real);
    /// For a file of `folder`, which lies in or below `top`.
    Journal& home_for(const fs::path& folder, const fs::path& top, const std::string& file);

    std::string name_;
    Journal::Access access_ = Journal::Access::write;
    std::map<std::string, std::unique_ptr<Journal>> journals_; ///< By their folders.
    std::map<std::string, Found> found_;
    Found of_first_version_;
    std::map<std::string, Journal*> homes_;
    std::map<std::string, Journal*> by_file_;
};

} // namespace clfilter
