#include "base/signals.hpp"

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <set>
#include <thread>

namespace clfilter {
namespace {

struct Scratch {
    std::mutex mutex;
    std::set<const ScratchName*> names;
};

/// Never destroyed, as an interrupt may arrive while the process exits.
Scratch& scratch() {
    static auto* const instance = new Scratch;
    return *instance;
}

void remove_quietly(const std::string& path) {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

void await_interrupt(sigset_t interrupts) {
    int number = 0;
    sigwait(&interrupts, &number);
    const std::lock_guard lock(scratch().mutex);
    for (const ScratchName* name : scratch().names)
        remove_quietly(name->path());
    // Dying of the signal, rather than exiting, tells a calling shell to stop its loop too.
    std::signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &interrupts, nullptr);
    std::raise(number);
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
    std::thread(await_interrupt, interrupts).detach();
}

ScratchName::ScratchName(std::string path) : path_(std::move(path)) {
    const std::lock_guard lock(scratch().mutex);
    scratch().names.insert(this);
}

ScratchName::~ScratchName() {
    const std::lock_guard lock(scratch().mutex);
    if (scratch().names.erase(this) != 0)
        remove_quietly(path_);
}

bool ScratchName::rename_to(const std::string& target) {
    const std::lock_guard lock(scratch().mutex);
    if (std::rename(path_.c_str(), target.c_str()) != 0)
        return false;
    scratch().names.erase(this);
    return true;
}

} // namespace clfilter
