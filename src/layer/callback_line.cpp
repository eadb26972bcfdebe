#include "layer/callback_line.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <set>
#include <thread>

namespace clfilter::layer {
namespace {

using Lock = std::unique_lock<std::mutex>;
using Patience = std::chrono::milliseconds;

constexpr Patience short_patience(1024);
constexpr Patience long_patience(4096);

thread_local bool is_callback_thread = false;
std::atomic<std::size_t> unfinished_callbacks = 0;

class CallbackLine {
public:
    /// Never destroyed, since a driver may call back while the process ends.
    static CallbackLine& only() {
        static auto* const line = new CallbackLine;
        return *line;
    }

    /// False if the process may have no more threads.
    bool call(const std::function<void()>& callback, Caller caller) {
        Lock lock(mutex_);
        if (!keep_a_server())
            return false;
        waiting_.push_back(callback);
        const std::size_t number = begun_ + waiting_.size();
        unfinished_.insert(number);
        ++unfinished_callbacks;
        changed_.notify_all();
        await(lock, caller == Caller::program ? for_program_ : for_driver_, [&] {
            return !unfinished_.contains(number) ||
                   (is_held_ && (caller == Caller::driver || number > begun_));
        });
        if (unfinished_.contains(number))
            last_left_ = std::max(last_left_, number);
        return true;
    }

    void await_left() {
        Lock lock(mutex_);
        const std::size_t last = last_left_;
        await(lock, for_left_, [&] { return unfinished_.empty() || *unfinished_.begin() > last; });
    }

    void hold(bool is_held) {
        const Lock lock(mutex_);
        is_held_ = is_held;
        if (!waiting_.empty())
            not_before_ = std::chrono::steady_clock::now() + short_patience / 2;
        changed_.notify_all();
    }

private:
    /// Patience shrinks in a program that keeps using it up.
    void await(Lock& lock, Patience& patience, const std::function<bool()>& holds) {
        const Patience most = patience;
        if (!changed_.wait_for(lock, most, holds))
            patience = std::max(most / 2, Patience(1));
    }

    bool keep_a_server() {
        try {
            for (; free_servers_ == 0; ++free_servers_)
                std::thread([this] { serve(); }).detach();
            return true;
        } catch (const std::system_error&) {
            return false;
        }
    }

    void serve() {
        constexpr std::chrono::milliseconds longest_idle(100);
        is_callback_thread = true;
        Lock lock(mutex_);
        while (changed_.wait_for(lock, longest_idle, [&] { return !waiting_.empty(); })) {
            // The one before may be waiting for this one.
            const std::size_t before = begun_;
            await(lock, for_turn_,
                  [&] { return begun_ > before || !unfinished_.contains(before); });
            if (is_held_ || std::chrono::steady_clock::now() < not_before_)
                changed_.wait_for(lock, longest_idle);
            else if (begun_ == before)
                run_next(lock);
        }
        --free_servers_;
    }

    void run_next(Lock& lock) {
        const std::function<void()> callback = std::move(waiting_.front());
        waiting_.pop_front();
        const std::size_t number = ++begun_;
        --free_servers_;
        if (!waiting_.empty())
            keep_a_server();
        {
            // An interpreter that has ended ends the thread too.
            const std::shared_ptr<void> finisher(nullptr, [&](void*) {
                lock.lock();
                unfinished_.erase(number);
                --unfinished_callbacks;
                changed_.notify_all();
            });
            lock.unlock();
            callback();
        }
        ++free_servers_;
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> waiting_;
    /// Callbacks are numbered from 1.
    std::size_t begun_ = 0;
    std::size_t last_left_ = 0;
    std::set<std::size_t> unfinished_;
    int free_servers_ = 0;
    bool is_held_ = false;
    std::chrono::steady_clock::time_point not_before_;
    Patience for_program_ = short_patience;
    Patience for_driver_ = long_patience;
    Patience for_turn_ = long_patience;
    Patience for_left_ = long_patience;
};

} // namespace

void call_back(const std::function<void()>& callback, Caller caller) {
    if (is_callback_thread || !CallbackLine::only().call(callback, caller))
        callback();
}

void await_left_callbacks() noexcept {
    if (has_unfinished_callback() && !is_callback_thread)
        CallbackLine::only().await_left();
}

void hold_callbacks_during(const std::function<void()>& work) {
    CallbackLine::only().hold(true);
    work();
    CallbackLine::only().hold(false);
}

bool is_in_callback() {
    return is_callback_thread;
}

bool has_unfinished_callback() {
    return unfinished_callbacks > 0;
}

} // namespace clfilter::layer
