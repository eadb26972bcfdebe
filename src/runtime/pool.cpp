#include "runtime/pool.hpp"

#include <chrono>

namespace clfilter {

bool Turns::has_reached(std::size_t number) const {
    const std::lock_guard lock(mutex_);
    return now_ == number && !is_stopped_;
}

void Turns::wait_for(std::size_t number, const std::function<void()>& while_waiting) {
    std::unique_lock lock(mutex_);
    std::condition_variable& changed = changed_.at(number % changed_.size());
    while (!changed.wait_for(lock, std::chrono::milliseconds(200),
                             [&] { return now_ == number || is_stopped_; })) {
        lock.unlock();
        while_waiting();
        lock.lock();
    }
    if (is_stopped_)
        throw Stopped();
}

void Turns::pass() {
    const std::lock_guard lock(mutex_);
    changed_.at(++now_ % changed_.size()).notify_all();
}

void Turns::stop() {
    const std::lock_guard lock(mutex_);
    is_stopped_ = true;
    for (std::condition_variable& changed : changed_)
        changed.notify_all();
}

} // namespace clfilter
