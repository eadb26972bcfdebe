#include "base/os/interrupt_duties.hpp"

#include "base/os/filesystem.hpp"
#include "base/os/signals.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>

namespace clfilter {
namespace {

struct Duties {
    /// Not a shared mutex, since some make a nested hold wait behind the interrupt.
    std::mutex holding;
    std::condition_variable released;
    int holds = 0;

    std::mutex mutex;
    std::vector<const std::function<void()>*> actions;
    std::set<const ScratchName*> names;
};

/// Never destroyed, as an interrupt may arrive while the process exits.
Duties& duties() {
    static auto* const instance = (watch_for_forks(), new Duties);
    return *instance;
}

void remove_quietly(const std::string& path) {
    std::error_code ignored;
    fs::remove_all(path, ignored);
}

} // namespace

void do_duties_of_interrupt() {
    std::unique_lock no_holder(duties().holding);
    duties().released.wait(no_holder, [] { return duties().holds == 0; });
    no_holder.release();
    duties().mutex.lock();
    std::for_each(duties().actions.rbegin(), duties().actions.rend(),
                  [](const auto* action) { (*action)(); });
    for (const ScratchName* name : duties().names)
        remove_quietly(name->path());
}

void forget_duties_of_interrupt() {
    new (&duties()) Duties;
}

void ignore_interrupts() {
    const std::lock_guard lock(duties().holding);
    ++duties().holds;
}

std::shared_ptr<void> hold_interrupts() {
    ignore_interrupts();
    return {&duties(), [](Duties* all) {
                const std::lock_guard lock(all->holding);
                --all->holds;
                all->released.notify_all();
            }};
}

OnInterrupt::OnInterrupt(std::function<void()> action) : action_(std::move(action)) {
    const std::lock_guard lock(duties().mutex);
    duties().actions.push_back(&action_);
}

OnInterrupt::~OnInterrupt() {
    const std::lock_guard lock(duties().mutex);
    std::erase(duties().actions, &action_);
}

ScratchName::ScratchName(std::string path) : path_(std::move(path)) {
    const std::lock_guard lock(duties().mutex);
    duties().names.insert(this);
}

ScratchName::~ScratchName() {
    const std::lock_guard lock(duties().mutex);
    if (duties().names.erase(this) != 0)
        remove_quietly(path_);
}

bool ScratchName::rename_to(const std::string& target) {
    const std::lock_guard lock(duties().mutex);
    if (!rename_over(path_, target))
        return false;
    duties().names.erase(this);
    return true;
}

} // namespace clfilter
