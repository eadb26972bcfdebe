#include "base/os/crash_watch.hpp"

#include "base/os/posix/crash_signals.hpp"
#include "base/sizes.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <mutex>

#include <pthread.h>

namespace clfilter {
namespace {

struct MarkedThread {
    clockid_t clock{};
    std::atomic<bool> is_heard = false;
    MarkedThread* earlier = nullptr;
};

std::atomic<MarkedThread*> last_marked = nullptr;
std::atomic<HearCrash> crash_hearer = nullptr;

/// Of a MarkedThread. A thread_local could allocate memory when a handler reads it.
pthread_key_t mark_key() {
    static const pthread_key_t key = [] {
        pthread_key_t made{};
        pthread_key_create(&made, nullptr);
        return made;
    }();
    return key;
}

/// A handler that has replaced ours may well call it in turn. So each time we come first again, we
/// do so with another function, which has its own earlier actions.
constexpr std::size_t most_rounds = 8;
std::array<std::array<struct sigaction, NSIG>, most_rounds> earlier_actions{};

void tell_hearer() {
    const int cause = errno;
    auto* const marked = static_cast<MarkedThread*>(pthread_getspecific(mark_key()));
    if (marked)
        marked->is_heard = true;
    crash_hearer.load()(marked != nullptr);
    if (marked)
        marked->is_heard = false;
    errno = cause;
}

struct sigaction action_for(int number) {
    struct sigaction now {};
    sigaction(number, nullptr, &now);
    return now;
}

bool is_our_action(const struct sigaction& action);

/// A handler that has set itself again takes ours for the one before it, so ours must not call it.
void bypass_current_handler(int number) {
    const struct sigaction current = action_for(number);
    if (current.sa_handler == SIG_DFL || is_our_action(current))
        return;
    struct sigaction before {};
    for (auto& actions : earlier_actions) {
        if (actions.at(number).sa_handler == current.sa_handler)
            actions.at(number) = before;
        before = actions.at(number);
    }
}

/// A program may call it, or set it again, as a handler of one argument. So it reads no other.
template <std::size_t round>
void handle_crash(int number, siginfo_t* origin, void* context) {
    tell_hearer();
    bypass_current_handler(number);
    const struct sigaction& earlier = earlier_actions[round].at(number);
    if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
        sigaction(number, &earlier, nullptr);
        std::raise(number);
        return;
    }
    if ((earlier.sa_flags & SA_RESETHAND) != 0)
        std::signal(number, SIG_DFL);
    if ((earlier.sa_flags & SA_SIGINFO) != 0)
        earlier.sa_sigaction(number, origin, context);
    else
        earlier.sa_handler(number);
}

constexpr auto crash_handlers = []<std::size_t... rounds>(std::index_sequence<rounds...>) {
    return std::array{&handle_crash<rounds>...};
}
(std::make_index_sequence<most_rounds>());

bool is_our_action(const struct sigaction& action) {
    return std::ranges::count(crash_handlers, action.sa_sigaction) > 0;
}

void install_crash_handler(std::size_t round) {
    for (const int number : crash_signals) {
        struct sigaction ours = earlier_actions.at(round).at(number) = action_for(number);
        // PoCL's own handler steps over a kernel's division by zero.
        if (is_our_action(ours) || (number == SIGFPE && ours.sa_handler != SIG_DFL))
            continue;
        ours.sa_sigaction = crash_handlers.at(round);
        // It stays until it has heard, since several threads may crash at once.
        ours.sa_flags = (ours.sa_flags & (SA_NODEFER | SA_RESTART)) | SA_SIGINFO | SA_ONSTACK;
        sigaction(number, &ours, &earlier_actions.at(round).at(number));
    }
}

} // namespace

bool watch_crashes(HearCrash hear) {
    static std::mutex mutex;
    static std::size_t rounds = 0;
    const std::lock_guard lock(mutex);
    if (is_our_action(action_for(SIGSEGV)))
        return true;
    std::ranges::for_each(crash_signals, bypass_current_handler);
    if (rounds == most_rounds)
        return false;
    crash_hearer = hear;
    mark_key();
    install_crash_handler(rounds++);
    return true;
}

void mark_thread() {
    constexpr std::size_t spare_bytes = 256 * kibibyte;
    if (pthread_getspecific(mark_key()))
        return;
    auto* const marked = new MarkedThread;
    pthread_getcpuclockid(pthread_self(), &marked->clock);
    while (!last_marked.compare_exchange_weak(marked->earlier, marked)) {
    }
    pthread_setspecific(mark_key(), marked);
    const stack_t spare{.ss_sp = std::malloc(spare_bytes), .ss_size = spare_bytes};
    sigaltstack(&spare, nullptr);
    sigset_t crashes;
    sigemptyset(&crashes);
    for (const int number : crash_signals)
        sigaddset(&crashes, number);
    pthread_sigmask(SIG_UNBLOCK, &crashes, nullptr);
}

double marked_threads_ms() {
    double ms = 0;
    for (const MarkedThread* marked = last_marked; marked; marked = marked->earlier)
        if (timespec time{}; !marked->is_heard && clock_gettime(marked->clock, &time) == 0)
            ms += 1e3 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e6;
    return ms;
}

} // namespace clfilter
