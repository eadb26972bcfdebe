#include "runtime/pool.hpp"

#include "base/os/machine.hpp"
#include "base/stopwatch.hpp"

#include <algorithm>
#include <chrono>
#include <system_error>
#include <utility>

namespace clfilter {

Pool::Pool(Call call) : call_(std::move(call)), awake_(std::clamp(usable_cores() / 4, 1, 4)) {}

void Pool::wait_until(std::condition_variable& changed, const Turn& turn,
                      const std::function<bool()>& holds) {
    std::unique_lock lock(mutex_);
    while (!changed.wait_for(lock, std::chrono::milliseconds(200),
                             [&] { return has_failed_ || holds(); })) {
        lock.unlock();
        turn.while_waiting();
        lock.lock();
    }
    if (has_failed_)
        throw Cancelled();
}

void Pool::Turn::wait() const {
    if (has_come())
        return;
    // Waking a thread takes about as long as writing a small page, so the next few are awake early.
    std::condition_variable& passed = pool.turn_passed_.at(number % pool.turn_passed_.size());
    pool.wait_until(passed, *this, [&] { return pool.turn_ + pool.awake_ >= number; });
    for (const Stopwatch watch; !has_come() && watch.ms() < 0.3 * static_cast<double>(pool.awake_);)
        std::this_thread::yield();
    pool.wait_until(passed, *this, [&] { return pool.turn_ == number; });
}

Pool::Task Pool::take(const Source& next, Turn& turn) {
    call_.throw_if_cancelled();
    wait_until(source_free_, turn, [&] { return !std::exchange(is_source_busy_, true); });
    turn.number = taken_++;
    Task task;
    try {
        task = is_exhausted_ ? Task() : next(turn.while_waiting);
        is_exhausted_ = !task;
    } catch (...) {
        is_exhausted_ = true;
        task = [failure = std::current_exception()](const Turn&) {
            std::rethrow_exception(failure);
        };
    }
    const std::lock_guard lock(mutex_);
    is_source_busy_ = false;
    source_free_.notify_one();
    return task;
}

void Pool::expect_running() const {
    if (has_failed_ || call_.stop.stop_requested())
        throw Cancelled();
}

void Pool::serve(const Source& next, const WhileWaiting& while_waiting) {
    Turn turn{*this, [&] {
                  while_waiting();
                  expect_running();
              }};
    attempt([&] {
        while (const Task task = take(next, turn)) {
            try {
                task(turn);
            } catch (...) {
                turn.wait(); // An earlier task may still fail.
                throw;
            }
            turn.wait();
            std::unique_lock lock(mutex_);
            const std::size_t now = ++turn_;
            lock.unlock();
            for (const std::size_t woken : {now, now + awake_})
                turn_passed_.at(woken % turn_passed_.size()).notify_all();
        }
    });
}

void Pool::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (...) {
        const std::lock_guard lock(mutex_);
        if (!has_failed_.exchange(true))
            failure_ = std::current_exception();
        source_free_.notify_all();
        for (std::condition_variable& passed : turn_passed_)
            passed.notify_all();
    }
}

void Pool::add_threads(int count, const std::function<void()>& body) {
    try {
        for (; count > 0; --count)
            threads_.emplace_back([this, body] { attempt(body); });
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer do it all.
    }
}

void Pool::finish() {
    threads_.clear();
    if (failure_)
        std::rethrow_exception(failure_);
}

void run_for_each(std::size_t count, int threads, const Call& call,
                  const std::function<std::function<void(std::size_t)>()>& make_work) {
    // A lock would pass from thread to thread more slowly than a GPU gets through small pictures.
    std::atomic<std::size_t> taken = 0;
    Pool pool(call);
    const auto serve = [&] {
        std::function<void(std::size_t)> work;
        pool.attempt([&] {
            for (std::size_t number = 0; pool.expect_running(), (number = taken++) < count;)
                (work ? work : work = make_work())(number);
        });
    };
    pool.add_threads(threads - 1, serve);
    serve();
    pool.finish();
}

} // namespace clfilter
