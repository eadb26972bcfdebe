#pragma once

#include "engine/plane_layout.hpp"
#include "image/rows.hpp"
#include "opencl/queue.hpp"

namespace clfilter {

/// Moves rows between a stream and a plane's ring.
///
/// Where the device shares the host's memory, the ring itself is mapped and nothing is copied.
/// Elsewhere rows pass through one pinned strip, which is several times faster than pageable memory
/// but slow to allocate, and so is kept.
class Transfer {
public:
    Transfer(const Context& context, Queue& queue) : context_(context), queue_(queue) {}

    /// Fills the rows' margins too.
    void upload(RowSource& source, const Buffer& buffer, const PlaneLayout& plane, RowRange rows);
    void download(RowSink& sink, const Buffer& buffer, const PlaneLayout& plane, RowRange rows);

private:
    /// Calls `move(offset, size, count)` for each stretch of `rows` that is contiguous in the ring.
    template <typename Move>
    void for_each_stretch(const PlaneLayout& plane, RowRange rows, Move move);
    std::span<std::uint8_t> staging(std::size_t size);

    const Context& context_;
    Queue& queue_;
    Buffer pinned_;
    Mapping pinned_bytes_;
};

} // namespace clfilter
