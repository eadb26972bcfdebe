#pragma once

#include "codec/codec.hpp"
#include "runtime/capacity.hpp"

namespace clfilter {

/// The memory that one thread of a job holds, on the host and on the device. It keeps that from
/// page to page, for as long as no other thread waits.
class MemoryShare {
public:
    /// `free_kept` frees what the thread keeps for its next page.
    MemoryShare(
        Capacity& capacity, std::stop_token stop, std::function<void()> free_kept = [] {})
        : capacity_(capacity), stop_(std::move(stop)), free_kept_(std::move(free_kept)),
          host_(capacity.host()), device_(capacity.device()) {}

    /// Call before opening a file beside other threads. It makes `options` wait for memory if the
    /// file's header is large.
    void begin_file(ReadOptions& options);

    /// Waits until it holds `needed` for a page of a file that has so many `pages`, and `kept` too
    /// if that is free. `before_waiting` frees what the caller can make again.
    void hold(
        const Footprint& needed, int pages, const Footprint& kept = {},
        const std::function<void()>& before_waiting = [] {});

    /// See `MemoryBudget::Share::try_grow`.
    [[nodiscard]] bool try_grow(const Footprint& needed) {
        return host_.try_grow(needed.host) && device_.try_grow(needed.device);
    }

    /// Call before waiting for anything that a thread which needs memory may hold. If it `trims`
    /// the heap, that holds up all threads of the process.
    void give_up(bool trims = true);

private:
    Capacity& capacity_;
    std::stop_token stop_;
    std::function<void()> free_kept_;
    MemoryBudget::Share host_;
    MemoryBudget::Share device_;
    bool has_large_header_ = false;
    bool holds_all_ = false; ///< Of the host's budget, for that header.
};

} // namespace clfilter
