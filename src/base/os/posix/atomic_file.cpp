#include "base/os/atomic_file.hpp"

#include "base/numbers.hpp"
#include "base/os/file_status.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/posix/file_attributes.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <limits>

namespace clfilter {
namespace {

fs::path folder_of(const fs::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

Descriptor open_unnamed([[maybe_unused]] const fs::path& folder, [[maybe_unused]] mode_t mode) {
#ifdef O_TMPFILE
    // Without /proc such a file could never be given a name.
    if (::access("/proc/self/fd", X_OK) == 0)
        return Descriptor(::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
#endif
    return {};
}

/// An entry of /proc/PID/fd. It looks like a link to a file, but stands for an open descriptor.
struct DescriptorName {
    int number = 0;
    bool is_own = false;
};

std::optional<DescriptorName> as_descriptor(const fs::path& path) {
    const auto number = parse_integer(path.filename().native());
    if (!number || *number < 0 || *number > std::numeric_limits<int>::max())
        return std::nullopt;
    std::error_code ignored;
    const std::string folder = fs::weakly_canonical(folder_of(path), ignored);
    if (folder != "/dev/fd" && !(folder.starts_with("/proc/") && folder.ends_with("/fd")))
        return std::nullopt;
    const std::string self = fs::weakly_canonical("/proc/self", ignored);
    return DescriptorName{static_cast<int>(*number),
                          folder == "/dev/fd" || folder.starts_with(self + "/")};
}

Descriptor duplicate_inherited(int fd) {
    // One that closes on exec was opened by this process, for some other purpose.
    if (const int flags = ::fcntl(fd, F_GETFD); flags < 0 || (flags & FD_CLOEXEC) != 0) {
        errno = EBADF;
        return {};
    }
    return duplicate(fd);
}

} // namespace

/// A live writer holds a lock on its staging file, so one without a lock was left by a crash.
void AtomicFile::remove_if_abandoned(const std::string& name) {
    const Descriptor file(::open(name.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (file && ::flock(file.get(), LOCK_EX | LOCK_NB) == 0 && has_name(file.get(), name))
        ::unlink(name.c_str());
}

std::string AtomicFile::target_of(const std::string& path) {
    constexpr int most_links = 40;
    fs::path target = path;
    std::error_code not_a_link;
    for (int i = 0; i < most_links && !as_descriptor(target); ++i) {
        const fs::path next = fs::read_symlink(target, not_a_link);
        if (not_a_link)
            break;
        target = target.parent_path() / next;
    }
    return target;
}

bool AtomicFile::names_descriptor(const std::string& path) {
    return path == standard_stream || as_descriptor(target_of(path));
}

Descriptor AtomicFile::open_stream(const std::string& path) {
    if (path == standard_stream)
        return duplicate(standard_output);
    const auto name = as_descriptor(target_of(path));
    if (name && name->is_own)
        return duplicate_inherited(name->number);
    // Another process's position cannot be shared, and what it has written must stay.
    return Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC | (name ? O_APPEND : 0)));
}

template <typename Create>
void AtomicFile::claim_name(Create create) {
    for (int attempt = 0;; ++attempt) {
        const std::string name = staging_name(target_, attempt);
        remove_if_abandoned(name);
        if (!create(name)) {
            if (errno != EEXIST) // NOLINT(clang-analyzer-unix.Errno): a failed `create` sets it.
                fail();
            continue;
        }
        ::flock(file_.get(), LOCK_EX);
        // Another writer may have cleared the name in the moment before the lock.
        if (has_name(file_.get(), name)) {
            name_.emplace(name);
            return;
        }
    }
}

AtomicFile::AtomicFile(std::string path, Staging staging, std::size_t most_held,
                       const Descriptor* stream)
    : path_(std::move(path)), spool_(most_held) {
    if (staging == Staging::none)
        return;
    struct stat old {};
    // In a folder that many threads write to, each look at a missing name waits for their lock.
    const bool is_new = !stream && path_ != standard_stream && !as_descriptor(path_) &&
                        ::lstat(path_.c_str(), &old) != 0 && errno == ENOENT;
    const bool exists =
        !is_new && (stream || names_descriptor(path_) || ::stat(path_.c_str(), &old) == 0);
    if (!is_new && !exists && errno != ENOENT)
        fail();
    if (exists && !S_ISREG(old.st_mode)) {
        stream_ = stream ? duplicate(stream->get()) : open_stream(path_);
        if (!stream_)
            fail();
        return;
    }
    // A rename would succeed here, but a write-protected file is meant to stay.
    if (exists && ::access(path_.c_str(), W_OK) != 0)
        fail();

    target_ = is_new ? path_ : target_of(path_);
    const mode_t mode = exists ? 0600 : 0666;
    if (staging == Staging::unnamed)
        file_ = open_unnamed(folder_of(target_), mode);
    if (file_) {
        ::flock(file_.get(), LOCK_EX);
    } else {
        claim_name([&](const std::string& name) {
            file_ = Descriptor(::open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
            return static_cast<bool>(file_);
        });
    }
    if (exists)
        not_kept_ = copy_attributes(target_, old, file_.get());
}

void AtomicFile::sync() {
    if (::fsync(file_.get()) != 0 && errno != EINVAL)
        fail();
    is_synced_ = true;
}

void AtomicFile::take_place() {
    // Network file systems report a failed write only when a descriptor is closed.
    if (const int copy = ::fcntl(file_.get(), F_DUPFD_CLOEXEC, 0); copy < 0 || ::close(copy) != 0)
        fail();
    if (!name_ && link_to(target_))
        return;
    if (!is_synced_ && ::access(target_.c_str(), F_OK) == 0)
        sync();
    if (!name_)
        claim_name([&](const std::string& name) { return link_to(name); });
    if (!name_->rename_to(target_))
        fail();
}

bool AtomicFile::link_to(const std::string& name) const {
    const std::string self = fmt::format("/proc/self/fd/{}", file_.get());
    return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

} // namespace clfilter
