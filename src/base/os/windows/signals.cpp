#include "base/os/signals.hpp"

#include "base/os/file_status.hpp"
#include "base/os/interrupt_duties.hpp"
#include "base/os/windows/api.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>

namespace clfilter {
namespace {

std::atomic<bool> is_taken_over = false;

[[noreturn]] void end_by_interrupt() {
    do_duties_of_interrupt();
    die_of(SIGINT);
}

/// NTFS can replace a file that is open, if its readers allow that. It leaves `errno` as it is.
bool rename_over_open(const std::string& path, const std::wstring& target) {
    constexpr auto rename_with_flags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
    constexpr DWORD replace_as_posix_does = 3;
    std::vector<std::uint8_t> bytes(sizeof(FILE_RENAME_INFO) + target.size() * sizeof(wchar_t));
    auto* const wish = reinterpret_cast<FILE_RENAME_INFO*>(bytes.data());
    std::memcpy(bytes.data(), &replace_as_posix_does, sizeof(DWORD));
    wish->FileNameLength = static_cast<DWORD>(target.size() * sizeof(wchar_t));
    std::memcpy(&bytes[offsetof(FILE_RENAME_INFO, FileName)], target.data(), wish->FileNameLength);
    const int cause = errno;
    const Descriptor file = windows::open_path(path, {DELETE | SYNCHRONIZE});
    errno = cause;
    return file && SetFileInformationByHandle(windows::handle_of(file), rename_with_flags, wish,
                                              static_cast<DWORD>(bytes.size()));
}

} // namespace

void take_over_signals() {
    // A crash, or a drive without a disk, opens no window. Workers inherit that.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    // Also Ctrl-Break, and the closing of the console. It runs on a thread of its own.
    SetConsoleCtrlHandler([](DWORD) -> BOOL { end_by_interrupt(); }, TRUE);
    is_taken_over = true;
}

void pass_on_interrupt(int signal) {
    if (is_taken_over && signal == SIGINT)
        end_by_interrupt();
}

void exit_at_once(int code) {
    TerminateProcess(GetCurrentProcess(), code);
    std::abort();
}

void die_of(int signal) {
    exit_at_once(signal == SIGINT ? static_cast<int>(STATUS_CONTROL_C_EXIT) : 128 + signal);
}

// There are no handlers that a driver could replace, and no write raises a signal.

struct KeptSignalHandlers::Before {};
KeptSignalHandlers::KeptSignalHandlers() = default;
KeptSignalHandlers::~KeptSignalHandlers() = default;
QuietWrites::QuietWrites() = default;
QuietWrites::~QuietWrites() = default;

void watch_for_forks() {}

bool rename_over(const std::string& path, const std::string& target) {
    const auto from = windows::system_path(path);
    const auto to = windows::system_path(target);
    if (from && to && windows::patiently([&] {
            return MoveFileExW(from->c_str(), to->c_str(), MOVEFILE_REPLACE_EXISTING) ||
                   windows::fail_with() || (errno == EACCES && rename_over_open(path, *to));
        }))
        return true;
    // A target that is open is denied, whatever the rights to it.
    if (const int cause = errno;
        cause == EACCES && (windows::open_path(target, {DELETE, OPEN_EXISTING, 0, 0}) ||
                            !windows::is_held_by_another()))
        errno = cause;
    return false;
}

} // namespace clfilter
