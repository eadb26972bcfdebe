#pragma once

#include "base/os/descriptor.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/signals.hpp"
#include "batch/journal_records.hpp"

#include <mutex>
#include <optional>
#include <vector>

namespace clfilter {

/// Absolute, and with every link resolved.
fs::path real_path(const std::string& path);

/// The files that runs of one job have replaced, kept until every run that asked for them has ended
/// with no failure. With it a run that was stopped can be repeated, and two can work side by side,
/// and no file is filtered twice.
///
/// A record is synced before each replacement, and counts only while the file has that content.
/// Runs lock single bytes of the journal: one that says some run is there, one to append, one for
/// each run that is alive, and one for each file that is being worked on.
class Journal {
public:
    enum class Access { look, write };

    /// Failures are file Errors. That it cannot be opened is one only when a file is to be
    /// replaced.
    Journal(std::string path, Access access);
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    /// The last run to leave removes a journal that has no replaced file left.
    ~Journal();

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] bool is_writable() const { return access_ == Access::write; }
    /// Whether it is of the first version, which may list files that do not lie below it.
    [[nodiscard]] bool may_list_others() const { return may_list_others_; }
    /// An Error if it could not be opened.
    void expect_open() const;
    /// Lets anyone read a new journal. If root has made it, the owner of `path` may also go on with
    /// it.
    void share_with_owner_of(const std::string& path);
    /// Whether an unfinished run has asked for the file whose real path is `real`.
    [[nodiscard]] bool mentions(const fs::path& real);

    /// Call once, with all of this run's files. It takes over from stopped runs that it resumes.
    void begin(const std::vector<std::string>& paths);

    /// Keeps other runs of the job away from one file.
    class Claim {
    public:
        /// If another run has the file, it calls `before_waiting`, and waits.
        Claim(Journal& journal, const std::string& path,
              const std::function<void()>& before_waiting);
        Claim(const Claim&) = delete;
        Claim& operator=(const Claim&) = delete;
        ~Claim();

    private:
        Journal& journal_;
        std::uint64_t place_;
    };

    /// Whether the file `path` holds what this job made of it.
    [[nodiscard]] bool is_done(const std::string& path);
    /// Call before `path` is replaced by content with this digest.
    void record(const std::string& path, const std::string& content);
    /// Call when all of this run's files are done.
    void close();

private:
    [[nodiscard]] std::string key_of(const fs::path& real) const;
    [[nodiscard]] std::uint64_t file_size() const;
    bool open();
    void leave() noexcept;
    // The caller of these holds the mutex.
    void catch_up();
    void append(const std::string& lines);
    [[noreturn]] void fail(const std::string& cause) const;

    std::string path_;
    Access access_;
    Descriptor file_;
    int open_error_ = 0; ///< Why there is no `file_`.
    std::mutex mutex_;
    std::uint64_t read_bytes_ = 0;
    bool may_list_others_ = false;
    JournalRecords records_;
    std::string releases_; ///< The lines that `close` adds.
    std::optional<OnInterrupt> on_interrupt_;
};

} // namespace clfilter
