#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace clfilter {

/// A first-in, first-out queue between threads, which holds a producer back when it is full.
template <typename T>
class BoundedQueue {
public:
    explicit BoundedQueue(std::size_t capacity) : capacity_(capacity) {}

    /// Waits for room. False if the queue is closed, and then the item is dropped.
    bool push(T item) {
        std::unique_lock lock(mutex_);
        has_room_.wait(lock, [&] { return closed_ || items_.size() < capacity_; });
        if (closed_)
            return false;
        items_.push_back(std::move(item));
        has_item_.notify_one();
        return true;
    }

    /// Waits for an item. Nothing once the queue is closed and empty.
    std::optional<T> pop() {
        std::unique_lock lock(mutex_);
        has_item_.wait(lock, [&] { return closed_ || !items_.empty(); });
        return take();
    }

    /// An item, if one is there now.
    std::optional<T> try_pop() {
        const std::lock_guard lock(mutex_);
        return take();
    }

    /// Refuses further items and wakes all who wait. What is queued can still be popped.
    void close() {
        const std::lock_guard lock(mutex_);
        closed_ = true;
        has_room_.notify_all();
        has_item_.notify_all();
    }

private:
    std::optional<T> take() {
        if (items_.empty())
            return std::nullopt;
        std::optional<T> item = std::move(items_.front());
        items_.pop_front();
        has_room_.notify_one();
        return item;
    }

    std::size_t capacity_;
    std::mutex mutex_;
    std::condition_variable has_room_;
    std::condition_variable has_item_;
    std::deque<T> items_;
    bool closed_ = false;
};

} // namespace clfilter
