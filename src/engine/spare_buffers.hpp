#pragma once

#include "graph/values.hpp"
#include "opencl/buffer.hpp"

#include <map>
#include <mutex>
#include <vector>

namespace clfilter {

using NodeBuffers = std::map<NodeId, Buffer>;

std::size_t total_size(const NodeBuffers& buffers);

/// The buffers of executors that have gone, for the next ones. On a CPU, fresh pages can take
/// longer than the filter of a small picture. Any thread may use it.
class SpareBuffers {
public:
    /// The last that were left, or none.
    NodeBuffers take();
    /// No command may be using them. They are freed if there is no room.
    void leave(NodeBuffers buffers);
    void clear();

private:
    std::mutex mutex_;
    std::vector<NodeBuffers> spare_;
};

} // namespace clfilter
