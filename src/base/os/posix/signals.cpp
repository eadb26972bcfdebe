#include "base/os/signals.hpp"

#include "base/os/interrupt_duties.hpp"
#include "base/os/shared_library.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>
#include <vector>

#include <dlfcn.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace clfilter {
namespace {

std::atomic<bool> is_taken_over = false;
std::atomic<int> interrupted_child = 0;
std::atomic<bool> has_interrupted_child = false;

sigset_t set_of(int number) {
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    return one;
}

void await_interrupt(sigset_t interrupts) {
    int number = 0;
    while (number <= 0) {
        siginfo_t origin{};
        number = sigwaitinfo(&interrupts, &origin);
        if (const int child = interrupted_child; number > 0 && child != 0) {
            has_interrupted_child = true;
            if (origin.si_code != SI_KERNEL) // A terminal signals the child too.
                ::kill(child, number);
            number = 0;
        }
    }
    do_duties_of_interrupt();
    // Dying of the signal, rather than exiting, tells a calling shell to stop its loop too.
    die_of(number);
}

} // namespace

void take_over_signals() {
    sigset_t interrupts;
    sigemptyset(&interrupts);
    sigset_t blocked = interrupts;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction inherited {};
        sigaction(number, nullptr, &inherited);
        if (inherited.sa_handler != SIG_IGN) // As nohup asks.
            sigaddset(&interrupts, number);
        sigaddset(&blocked, number);
    }
    sigaddset(&blocked, SIGXFSZ);
    sigaddset(&blocked, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
    std::signal(SIGCHLD, SIG_DFL); // If it were ignored, a child would leave no status.
    std::thread(await_interrupt, interrupts).detach();
    is_taken_over = true;
}

void pass_on_interrupt(int signal) {
    if (is_taken_over && (signal == SIGINT || signal == SIGTERM || signal == SIGHUP)) {
        ::kill(::getpid(), signal);
        std::this_thread::sleep_for(std::chrono::seconds(1));
    }
}

void exit_at_once(int code) {
    ::_exit(code);
}

void die_of(int signal) {
    const rlimit none{};
    ::setrlimit(RLIMIT_CORE, &none);
    std::signal(signal, SIG_DFL);
    const sigset_t only = set_of(signal); // Another may be waiting by now.
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(signal);
    ::_exit(128 + signal); // The first process of a container ignores it.
}

InterruptsForChild::InterruptsForChild(int child) {
    interrupted_child = child;
}

InterruptsForChild::~InterruptsForChild() {
    interrupted_child = 0;
}

bool InterruptsForChild::has_any_come() {
    return has_interrupted_child;
}

struct KeptSignalHandlers::Before {
    std::array<struct sigaction, NSIG> actions{};
    std::vector<std::string> libraries = loaded_libraries();
};

KeptSignalHandlers::KeptSignalHandlers() : before_(std::make_unique<Before>()) {
    for (int number = 1; number < NSIG; ++number)
        sigaction(number, nullptr, &before_->actions[number]);
}

KeptSignalHandlers::~KeptSignalHandlers() {
    std::vector<std::string> added = loaded_libraries();
    std::erase_if(added, [&](const std::string& path) {
        return std::ranges::count(before_->libraries, path) > 0;
    });
    for (int number = 1; number < NSIG; ++number) {
        struct sigaction now {};
        Dl_info owner{};
        if (sigaction(number, nullptr, &now) == 0 &&
            ::dladdr(reinterpret_cast<void*>(now.sa_handler), &owner) != 0 &&
            std::ranges::count(added, owner.dli_fname) > 0)
            sigaction(number, &before_->actions[number], nullptr);
    }
}

QuietWrites::QuietWrites() {
    for (const int number : {SIGPIPE, SIGXFSZ}) {
        const sigset_t one = set_of(number);
        sigset_t before;
        if (pthread_sigmask(SIG_BLOCK, &one, &before) == 0 && sigismember(&before, number) == 0)
            blocked_.push_back(number);
    }
}

QuietWrites::~QuietWrites() {
    for (const int number : blocked_) {
        const sigset_t one = set_of(number);
        const timespec at_once{};
        sigtimedwait(&one, nullptr, &at_once);
        pthread_sigmask(SIG_UNBLOCK, &one, nullptr);
    }
}

void watch_for_forks() {
    ::pthread_atfork(nullptr, nullptr, forget_duties_of_interrupt);
}

bool rename_over(const std::string& path, const std::string& target) {
    return std::rename(path.c_str(), target.c_str()) == 0;
}

} // namespace clfilter
