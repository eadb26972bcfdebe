#include "base/os/shared_file.hpp"

#include "base/os/filesystem.hpp"
#include "base/os/windows/api.hpp"

namespace clfilter {

Descriptor open_shared(const std::string& path, bool writes) {
    Descriptor file;
    // One that another process is removing is denied for a moment.
    windows::patiently([&] {
        file =
            windows::open_path(path, writes ? windows::Opening{GENERIC_READ | GENERIC_WRITE,
                                                               OPEN_ALWAYS, FILE_ATTRIBUTE_HIDDEN}
                                            : windows::Opening{GENERIC_READ});
        return static_cast<bool>(file);
    });
    if (std::error_code absent; file && fs::is_symlink(path, absent)) {
        errno = EACCES;
        return {};
    }
    return file;
}

bool try_lock(const Descriptor& file, std::uint64_t place, Lock lock) {
    // A locked byte cannot be read or written, so these lie far behind any content.
    constexpr std::uint64_t first = std::uint64_t{1} << 62;
    const std::uint64_t offset = first + place % (first / 2);
    OVERLAPPED at{};
    at.Offset = static_cast<DWORD>(offset);
    at.OffsetHigh = static_cast<DWORD>(offset >> 32);
    // Windows adds a lock to the one that is held, where POSIX replaces it.
    UnlockFileEx(windows::handle_of(file), 0, 1, 0, &at);
    const DWORD kind = lock == Lock::exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0;
    return lock == Lock::none ||
           LockFileEx(windows::handle_of(file), kind | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &at) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

void await_lock(const Descriptor& file, std::uint64_t place, Lock lock) {
    // A call that waits would keep all other threads from the handle.
    while (!try_lock(file, place, lock))
        Sleep(1);
}

bool sync_content(const Descriptor& file) {
    return FlushFileBuffers(windows::handle_of(file)) || GetLastError() == ERROR_INVALID_FUNCTION ||
           windows::fail_with();
}

bool make_empty(const Descriptor& file) {
    FILE_END_OF_FILE_INFO end{};
    return SetFileInformationByHandle(windows::handle_of(file), FileEndOfFileInfo, &end,
                                      sizeof end) ||
           windows::fail_with();
}

void remove_or_empty(const Descriptor& file, const std::string& path) {
    if (std::error_code failure; !fs::remove(path, failure))
        std::ignore = make_empty(file);
}

// It has the rights that its folder hands down.
void share_with_owner(const Descriptor& /*file*/, const std::string& /*other*/) {}

} // namespace clfilter
