#include "base/os/limits.hpp"

#include "base/controls.hpp"
#include "base/sizes.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <shared_mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace clfilter {
namespace {

std::optional<std::size_t> soft_limit(int resource) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return std::nullopt;
    return limit.rlim_cur;
}

struct TrialThread {
    std::shared_mutex* go_on = nullptr;
    pthread_t handle{};
    pid_t id = 0;
};

void* stand_by(void* argument) {
    auto* thread = static_cast<TrialThread*>(argument);
    thread->id = ::gettid();
    const std::shared_lock lock(*thread->go_on);
    return nullptr;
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
    // Small stacks keep the limit on address space out of the answer.
    pthread_attr_t attributes;
    ::pthread_attr_init(&attributes);
    ::pthread_attr_setstacksize(&attributes, 256 * kibibyte);
    std::shared_mutex go_on;
    std::vector<TrialThread> threads(wanted, {&go_on});
    int started = 0;
    {
        const std::lock_guard lock(go_on);
        while (started < wanted && ::pthread_create(&threads[started].handle, &attributes, stand_by,
                                                    &threads[started]) == 0)
            ++started;
    }
    ::pthread_attr_destroy(&attributes);
    threads.resize(started);
    for (const TrialThread& thread : threads) {
        ::pthread_join(thread.handle, nullptr);
        // A thread that has been joined still counts until the kernel has released it.
        for (int turn = 0; turn < 1000 && ::tgkill(::getpid(), thread.id, 0) == 0; ++turn)
            std::this_thread::yield();
    }
    return started;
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

std::size_t thread_stack_bytes() {
    pthread_attr_t attributes;
    std::size_t bytes = 0;
    ::pthread_attr_init(&attributes);
    ::pthread_attr_getstacksize(&attributes, &bytes);
    ::pthread_attr_destroy(&attributes);
    return bytes;
}

std::string cause_of(const std::exception& error) {
    const auto space = free_address_space();
    if (dynamic_cast<const std::bad_alloc*>(&error))
        return "out of memory; " +
               (space ? "raise " + limit_on_address_space()
                      : fmt::format("lower {} or {}", Control::jobs, Control::max_memory));
    const auto* system = dynamic_cast<const std::system_error*>(&error);
    if (system && system->code() == std::errc::resource_unavailable_try_again)
        return "cannot start a thread or a process; raise " + (space && startable_threads(1) == 1
                                                                   ? limit_on_address_space()
                                                                   : limit_on_processes());
    return error.what();
}

} // namespace clfilter
