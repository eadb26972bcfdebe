#include "base/os/shared_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <tuple>

namespace clfilter {
namespace {

bool set_lock(const Descriptor& file, std::uint64_t place, Lock lock, int command) {
    constexpr std::array<short, 3> types{F_UNLCK, F_RDLCK, F_WRLCK};
    struct flock range {
        .l_type = types.at(static_cast<int>(lock)), .l_whence = SEEK_SET,
        .l_start = static_cast<off_t>(place), .l_len = 1
    };
    while (::fcntl(file.get(), command, &range) != 0)
        if (errno != EINTR)
            return errno != EAGAIN && errno != EACCES;
    return true;
}

} // namespace

Descriptor open_shared(const std::string& path, bool writes) {
    const int flags = (writes ? O_RDWR : O_RDONLY) | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    // In a shared temporary folder, not even root may open another user's file with O_CREAT.
    const int fd = ::open(path.c_str(), flags);
    return Descriptor(
        fd < 0 && errno == ENOENT && writes ? ::open(path.c_str(), flags | O_CREAT, 0666) : fd);
}

bool try_lock(const Descriptor& file, std::uint64_t place, Lock lock) {
    return set_lock(file, place, lock, F_OFD_SETLK);
}

void await_lock(const Descriptor& file, std::uint64_t place, Lock lock) {
    set_lock(file, place, lock, F_OFD_SETLKW);
}

bool sync_content(const Descriptor& file) {
    return ::fdatasync(file.get()) == 0 || errno == EINVAL;
}

bool make_empty(const Descriptor& file) {
    return ::ftruncate(file.get(), 0) == 0;
}

void remove_or_empty(const Descriptor& file, const std::string& path) {
    if (::unlink(path.c_str()) != 0)
        std::ignore = make_empty(file);
}

void share_with_owner(const Descriptor& file, const std::string& other) {
    struct stat own {};
    if (::fstat(file.get(), &own) != 0)
        return;
    ::fchmod(file.get(), (own.st_mode & 0777) | 0444);
    if (struct stat theirs{}; ::geteuid() == 0 && own.st_nlink == 1 && own.st_size == 0 &&
                              ::stat(other.c_str(), &theirs) == 0)
        std::ignore = ::fchown(file.get(), theirs.st_uid, theirs.st_gid);
}

} // namespace clfilter
