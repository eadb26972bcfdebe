#pragma once

#include "opencl/queue.hpp"

#include <mutex>

namespace clfilter {

Mapping allocate_pinned(const Context& context, Queue& queue, std::size_t size);

/// Blocks of pinned memory that outlast a job. To pin and unpin those of its lanes takes as long as
/// a thousand small pictures.
class PinnedStore : public std::enable_shared_from_this<PinnedStore> {
public:
    /// It comes back once it is let go of.
    Mapping take(const Context& context, Queue& queue, std::size_t size);
    void free_spare();

private:
    void give_back(const Mapping& block, std::size_t size);

    std::mutex mutex_;
    std::size_t size_ = 0; ///< Of each spare block: the last that was asked for.
    std::vector<Mapping> spare_;
};

} // namespace clfilter
