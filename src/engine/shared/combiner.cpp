#include "engine/shared/combiner.hpp"

namespace clfilter {

void Combiner::run(Script& script) {
    Waiter self{script};
    std::unique_lock lock(mutex_);
    waiting_.push_back(&self);
    self.woken.wait(lock, [&] {
        return self.is_done || (!self.is_taken && (!idle_.empty() || unopened_ > 0));
    });
    if (!self.is_done)
        lead(self, lock);
    if (self.failure)
        std::rethrow_exception(self.failure);
}

std::vector<Combiner::Waiter*> Combiner::take_company(Waiter& first) {
    std::erase(waiting_, &first);
    std::vector<Waiter*> company{&first};
    std::size_t bytes = Lane::bytes_for(first.script.layout());
    std::size_t uploaded = first.script.layout().uploaded;
    for (; !waiting_.empty(); waiting_.pop_front()) {
        const ScriptLayout& next = waiting_.front()->script.layout();
        bytes += Lane::bytes_for(next);
        uploaded += next.uploaded;
        // Larger pictures gain nothing from company, and would only wait for each other.
        if (bytes > size_.lane_bytes || uploaded > Lane::staging_bytes / 2)
            break;
        company.push_back(waiting_.front());
    }
    for (Waiter* waiter : company)
        waiter->is_taken = true;
    return company;
}

void Combiner::lead(Waiter& first, std::unique_lock<std::mutex>& lock) {
    const std::vector<Waiter*> company = take_company(first);
    std::unique_ptr<Lane> lane;
    if (idle_.empty()) {
        --unopened_;
    } else {
        lane = std::move(idle_.back());
        idle_.pop_back();
    }
    const auto wake_next_leader = [this] {
        if (!waiting_.empty() && (!idle_.empty() || unopened_ > 0))
            waiting_.front()->woken.notify_one();
    };
    wake_next_leader();
    lock.unlock();

    std::exception_ptr failure;
    int launches = 0;
    try {
        std::vector<Script*> scripts;
        scripts.reserve(company.size());
        for (Waiter* waiter : company)
            scripts.push_back(&waiter->script);
        if (!lane)
            lane = std::make_unique<Lane>(engine_, call_, size_.lane_bytes);
        launches = lane->run(scripts);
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
    tally_.scripts += company.size();
    tally_.launches += launches;
    for (Waiter* waiter : company) {
        waiter->is_done = true;
        waiter->failure = failure;
        waiter->woken.notify_one();
    }
}

void Combiner::close_idle_lanes() {
    const std::lock_guard lock(mutex_);
    unopened_ += static_cast<int>(idle_.size());
    idle_.clear();
}

Combiner::Tally Combiner::tally() {
    const std::lock_guard lock(mutex_);
    return tally_;
}

} // namespace clfilter
