#include "base/os/crash_watch.hpp"

#include "base/os/posix/crash_signals.hpp"
#include "base/sizes.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>

#include <pthread.h>

namespace clfilter {
namespace {

HearCrash crash_hearer = nullptr;
std::array<struct sigaction, NSIG> earlier_actions{};

/// Of a marked thread's spare stack. A thread_local could allocate memory when a handler reads it.
pthread_key_t spare_stack_key() {
    static const pthread_key_t key = [] {
        pthread_key_t made{};
        pthread_key_create(&made, nullptr);
        return made;
    }();
    return key;
}

void handle_crash(int number, siginfo_t* origin, void* context) {
    const int cause = errno;
    crash_hearer(pthread_getspecific(spare_stack_key()) != nullptr);
    errno = cause;
    const struct sigaction& earlier = earlier_actions.at(number);
    if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
        sigaction(number, &earlier, nullptr);
        if (origin->si_code <= 0 || number == SIGTRAP) // Any other comes again by itself.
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

void install_crash_handler(HearCrash hear) {
    crash_hearer = hear;
    spare_stack_key();
    for (const int number : crash_signals) {
        struct sigaction& earlier = earlier_actions.at(number);
        sigaction(number, nullptr, &earlier);
        // PoCL's own handler steps over a kernel's division by zero.
        if (number == SIGFPE && earlier.sa_handler != SIG_DFL)
            continue;
        struct sigaction ours = earlier;
        ours.sa_sigaction = handle_crash;
        // It stays until it has heard, since several threads may crash at once.
        ours.sa_flags = (earlier.sa_flags & (SA_NODEFER | SA_RESTART)) | SA_SIGINFO | SA_ONSTACK;
        sigaction(number, &ours, nullptr);
    }
}

} // namespace

bool watch_crashes(HearCrash hear) {
    // It is never set again, since the handler that has replaced it may well call it in turn.
    static std::once_flag installed;
    std::call_once(installed, install_crash_handler, hear);
    struct sigaction now {};
    return sigaction(SIGSEGV, nullptr, &now) == 0 && now.sa_sigaction == handle_crash;
}

void mark_thread() {
    constexpr std::size_t spare_bytes = 256 * kibibyte;
    if (pthread_getspecific(spare_stack_key()))
        return;
    const stack_t spare{.ss_sp = std::malloc(spare_bytes), .ss_size = spare_bytes};
    pthread_setspecific(spare_stack_key(), spare.ss_sp);
    sigaltstack(&spare, nullptr);
    sigset_t crashes;
    sigemptyset(&crashes);
    for (const int number : crash_signals)
        sigaddset(&crashes, number);
    pthread_sigmask(SIG_UNBLOCK, &crashes, nullptr);
}

} // namespace clfilter
