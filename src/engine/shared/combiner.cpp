#include "engine/shared/combiner.hpp"

#include <utility>

namespace clfilter {

bool Combiner::Company::has_room_for(const ScriptLayout& layout, const Size& size) const {
    // Larger pictures gain nothing from company, and would only wait for each other.
    return bytes + Lane::bytes_for(layout) <= size.lane_bytes &&
           uploaded + layout.uploaded <= size.window / 2 &&
           downloaded + layout.downloaded <= size.window;
}

void Combiner::Company::add(Script& script, std::unique_lock<std::mutex>& lock) {
    const std::size_t start = uploaded;
    scripts.push_back(&script);
    bytes += Lane::bytes_for(script.layout());
    uploaded += script.layout().uploaded;
    downloaded += script.layout().downloaded;
    const std::shared_lock is_loading(loading);
    lock.unlock();
    // The bytes are still in this core's cache, and no lane stands idle meanwhile.
    if (window)
        script.copy_uploads_to(window.get() + start);
}

Mapping Combiner::take_window(std::unique_lock<std::mutex>& lock) {
    if (window_token_.use_count() > size_.own_windows())
        return nullptr;
    const auto held =
        std::make_shared<std::pair<std::shared_ptr<int>, Mapping>>(window_token_, nullptr);
    lock.unlock();
    held->second = Lane::take_window(engine_, size_.window);
    lock.lock();
    return {held, held->second.get()};
}

void Combiner::run(Script& script) {
    const auto can_join = [&] {
        return !waiting_.empty() && waiting_.back()->has_room_for(script.layout(), size_);
    };
    // For a company of only a few, more windows would take longer to pin than they save.
    const bool is_small = script.layout().uploaded <= size_.window / 8;
    std::unique_lock lock(mutex_);
    Mapping window = is_small && !can_join() ? take_window(lock) : nullptr;
    if (can_join()) {
        const std::shared_future<void> done = waiting_.back()->done;
        waiting_.back()->add(script, lock);
        window = nullptr;
        done.get();
        return;
    }
    Company company{.window = std::move(window)};
    waiting_.push_back(&company);
    company.add(script, lock);
    lock.lock();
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

    std::ignore = std::unique_lock(company.loading); // The last to join may still be copying.
    std::exception_ptr failure;
    int launches = 0;
    try {
        if (!lane)
            lane = std::make_unique<Lane>(engine_, call_, size_.lane_bytes, size_.window);
        launches = lane->run(company.scripts, company.window);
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
    engine_.free_spare();
}

Combiner::Tally Combiner::tally() {
    const std::lock_guard lock(mutex_);
    return tally_;
}

} // namespace clfilter
