#include "engine/shared/combiner.hpp"

#include <utility>

namespace clfilter {

bool Combiner::Company::try_add(Script& script, const Size& size) {
    const std::size_t with_it = bytes + Lane::bytes_for(script.layout());
    const std::size_t uploaded_with_it = uploaded + script.layout().uploaded;
    const std::size_t downloaded_with_it = downloaded + Lane::least_download(script);
    // Larger pictures gain nothing from company, and would only wait for each other.
    if (!scripts.empty() && (with_it > size.lane_bytes || uploaded_with_it > size.window / 2 ||
                             downloaded_with_it > size.window))
        return false;
    scripts.push_back(&script);
    bytes = with_it;
    uploaded = uploaded_with_it;
    downloaded = downloaded_with_it;
    return true;
}

void Combiner::run(Script& script) {
    std::unique_lock lock(mutex_);
    if (!waiting_.empty() && waiting_.back()->try_add(script, size_)) {
        const std::shared_future<void> done = waiting_.back()->done;
        lock.unlock();
        done.get();
        return;
    }
    Company company;
    company.try_add(script, size_);
    waiting_.push_back(&company);
    company.may_start.wait(lock, [&] { return waiting_.front() == &company && has_free_lane(); });
    waiting_.pop_front();
    lead(company, lock);
    company.done.get();
}

void Combiner::wake_next_leader() {
    if (!waiting_.empty() && has_free_lane())
        waiting_.front()->may_start.notify_one();
}

void Combiner::lead(Company& company, std::unique_lock<std::mutex>& lock) {
    std::unique_ptr<Lane> lane;
    if (idle_.empty()) {
        --unopened_;
    } else {
        lane = std::move(idle_.back());
        idle_.pop_back();
    }
    wake_next_leader();
    lock.unlock();

    std::exception_ptr failure;
    int launches = 0;
    try {
        if (!lane)
            lane = std::make_unique<Lane>(engine_, call_, size_.lane_bytes, size_.window);
        launches = lane->run(company.scripts);
    } catch (...) {
        failure = std::current_exception();
        lane.reset();
    }

    lock.lock();
    if (lane)
        idle_.push_back(std::move(lane));
    else
        ++unopened_;
    wake_next_leader();
    tally_.scripts += company.scripts.size();
    tally_.launches += launches;
    lock.unlock();
    if (failure)
        company.outcome.set_exception(failure);
    else
        company.outcome.set_value();
}

void Combiner::close_idle_lanes() {
    const std::lock_guard lock(mutex_);
    unopened_ += static_cast<int>(idle_.size());
    idle_.clear();
    engine_.pinned().free_spare();
}

Combiner::Tally Combiner::tally() {
    const std::lock_guard lock(mutex_);
    return tally_;
}

} // namespace clfilter
