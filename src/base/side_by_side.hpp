#pragma once

#include <future>
#include <vector>

namespace clfilter {

/// Calls `work` once on each of `threads`, this one among them, and passes on an exception. If a
/// thread cannot be started, its call follows on this one.
template <typename Work>
void run_side_by_side(std::size_t threads, const Work& work) {
    std::vector<std::future<void>> others(threads - 1);
    for (std::future<void>& other : others)
        other = std::async(std::launch::async | std::launch::deferred, work);
    work();
    for (std::future<void>& other : others)
        other.get();
}

} // namespace clfilter
