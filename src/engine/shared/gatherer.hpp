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
        Mapping holder; ///< Of their memory.
    };

    /// `window` is the pinned memory of the executor's transfers.
    Gatherer(Executor& executor, std::size_t window) : executor_(executor), window_(window) {}

    /// Each part is at a multiple of `Transfer::part_alignment`, and `from` goes on to the next.
    /// The result may hold on to `lendable`, which is null or that pinned memory, in place of a
    /// copy.
    Downloaded download(const Buffer& from, std::span<const Part> parts, const Mapping& lendable);

private:
    /// Puts the parts at `starts` in `gathered_`. The last of those is their end.
    void gather(const Buffer& from, std::span<const Part> parts,
                std::span<const std::size_t> starts);

    Executor& executor_;
    std::size_t window_;
    Buffer pieces_;
    Buffer gathered_;
};

} // namespace clfilter
