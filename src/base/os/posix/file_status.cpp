#include "base/os/file_status.hpp"

#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clfilter {
namespace {

FileStatus status_from(const struct stat& status) {
    return {.id = {status.st_dev, status.st_ino},
            .is_regular = S_ISREG(status.st_mode),
            .is_sticky = (status.st_mode & S_ISVTX) != 0,
            .is_roots = status.st_uid == 0,
            .size = static_cast<std::uint64_t>(status.st_size),
            .links = status.st_nlink,
            .modified = {status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
            .changed = {status.st_ctim.tv_sec, status.st_ctim.tv_nsec}};
}

} // namespace

std::optional<FileStatus> status_of(const std::string& path, Symlinks links) {
    struct stat status {};
    const int failed = (links == Symlinks::follow ? ::stat : ::lstat)(path.c_str(), &status);
    return failed == 0 ? std::optional(status_from(status)) : std::nullopt;
}

std::optional<FileStatus> status_of(int fd) {
    struct stat status {};
    return ::fstat(fd, &status) == 0 ? std::optional(status_from(status)) : std::nullopt;
}

bool may(Right right, const std::string& path) {
    return ::access(path.c_str(),
                    (right == Right::write ? 0 : R_OK) | (right == Right::read ? 0 : W_OK)) == 0;
}

bool matches_glob(const std::string& glob, const std::string& name) {
    return ::fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

} // namespace clfilter
