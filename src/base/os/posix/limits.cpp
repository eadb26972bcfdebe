#include "base/os/limits.hpp"

#include "base/numbers.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/machine.hpp"
#include "base/sizes.hpp"

#include <fmt/core.h>

#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <system_error>

namespace clfilter {
namespace {

std::optional<std::size_t> soft_limit(int resource) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return std::nullopt;
    return limit.rlim_cur;
}

/// At least the threads that count against this user's limit. Finding the very number takes a look
/// at every process, so that is done only if the machine has more than `harmless` in all.
std::size_t threads_of_user(std::size_t harmless) {
    std::size_t all = 0;
    std::ifstream("/proc/loadavg").ignore(256, '/') >> all;
    if (all > 0 && all <= harmless)
        return all;
    std::size_t own = 0;
    std::error_code unknown;
    for (const auto& process : fs::directory_iterator("/proc", unknown)) {
        // This folder has a link for each thread, and two more.
        struct stat tasks {};
        if (parse_integer(process.path().filename().native()) &&
            ::stat((process.path() / "task").c_str(), &tasks) == 0 && tasks.st_uid == ::getuid())
            own += std::max<std::size_t>(tasks.st_nlink, 3) - 2;
    }
    return own;
}

} // namespace

std::string limit_on_processes() {
    const auto limit = soft_limit(RLIMIT_NPROC);
    return fmt::format("the limit on processes and threads (ulimit -u, now {}, or a control "
                       "group's pids.max)",
                       limit ? std::to_string(*limit) : "unlimited");
}

std::string limit_on_open_files() {
    return fmt::format("the limit on open files (ulimit -n, now {})",
                       soft_limit(RLIMIT_NOFILE).value_or(0));
}

std::string limit_on_address_space() {
    const auto all = soft_limit(RLIMIT_AS);
    const auto data = soft_limit(RLIMIT_DATA);
    if (data && (!all || *data < *all))
        return fmt::format("the limit on data memory (ulimit -d, now {} KiB)", *data / kibibyte);
    return fmt::format("the limit on address space (ulimit -v, now {} KiB)",
                       all.value_or(0) / kibibyte);
}

int startable_threads(int wanted) {
    std::size_t room = std::min<std::size_t>(wanted, threads_left_by_quota());
    if (const auto limit = soft_limit(RLIMIT_NPROC); limit && ::getuid() != 0)
        room = std::min(
            room, *limit - std::min(*limit, threads_of_user(*limit - std::min(*limit, room))));
    return static_cast<int>(room);
}

int free_descriptors(int wanted) {
    const std::size_t limit = soft_limit(RLIMIT_NOFILE).value_or(SIZE_MAX);
    int found = 0;
    for (std::size_t fd = 0; fd < limit && found < wanted; ++fd)
        found += ::fcntl(static_cast<int>(fd), F_GETFD) < 0 ? 1 : 0;
    return found;
}

void reserve_descriptors() {
    constexpr std::size_t wanted = 512;
    const std::size_t last = std::min(soft_limit(RLIMIT_NOFILE).value_or(wanted), wanted) - 1;
    if (const int spare = ::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, static_cast<int>(last));
        spare >= 0)
        ::close(spare);
}

std::optional<std::size_t> free_address_space() {
    const auto all = soft_limit(RLIMIT_AS);
    const auto data = soft_limit(RLIMIT_DATA);
    if (!all && !data)
        return std::nullopt;
    std::size_t mapped_pages = 0;
    std::size_t data_pages = 0;
    std::size_t other = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> other >> other >> other >> other >>
        data_pages;
    const auto left = [](std::optional<std::size_t> limit, std::size_t pages) {
        return limit ? *limit - std::min<std::size_t>(*limit, pages * ::getpagesize()) : SIZE_MAX;
    };
    return std::min(left(all, mapped_pages), left(data, data_pages));
}

void allow_most_open_files() {
    if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &limit);
    }
}

std::optional<std::size_t> limit_on_file_size() {
    return soft_limit(RLIMIT_FSIZE);
}

std::size_t thread_stack_bytes() {
    pthread_attr_t attributes;
    std::size_t bytes = 0;
    ::pthread_attr_init(&attributes);
    ::pthread_attr_getstacksize(&attributes, &bytes);
    ::pthread_attr_destroy(&attributes);
    return bytes;
}

} // namespace clfilter
