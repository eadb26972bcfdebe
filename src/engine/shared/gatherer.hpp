#pragma once

#include "engine/executor.hpp"

namespace clfilter {

/// Downloads many parts of a buffer with a few calls, where each would take one of its own.
class Gatherer {
public:
    struct Part {
        std::size_t offset = 0;
        std::size_t size = 0;
    };
    struct Downloaded {
        std::vector<std::span<std::uint8_t>> parts;
        std::shared_ptr<void> holder; ///< Of their memory.
    };

    /// `window` is the pinned memory of the executor's transfers.
    Gatherer(Executor& executor, std::size_t window) : executor_(executor), window_(window) {}

    /// Each part is at a multiple of `Transfer::part_alignment`, and `from` goes on to the next.
    Downloaded download(const Buffer& from, std::span<const Part> parts);

private:
    /// Puts the parts one behind the other in `gathered_`.
    void gather(const Buffer& from, std::span<const Part> parts);

    Executor& executor_;
    std::size_t window_;
    Buffer pieces_;
    Buffer gathered_;
};

} // namespace clfilter
