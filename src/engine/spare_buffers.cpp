#include "engine/spare_buffers.hpp"

#include "base/sizes.hpp"

namespace clfilter {
namespace {

constexpr std::size_t most_spare_bytes = 32 * mebibyte;

} // namespace

std::size_t total_size(const NodeBuffers& buffers) {
    std::size_t bytes = 0;
    for (const auto& [node, buffer] : buffers)
        bytes += buffer.size();
    return bytes;
}

NodeBuffers SpareBuffers::take() {
    const std::lock_guard lock(mutex_);
    if (spare_.empty())
        return {};
    NodeBuffers last = std::move(spare_.back());
    spare_.pop_back();
    return last;
}

void SpareBuffers::leave(NodeBuffers buffers) {
    const std::lock_guard lock(mutex_);
    std::size_t bytes = total_size(buffers);
    for (const NodeBuffers& each : spare_)
        bytes += total_size(each);
    if (!buffers.empty() && bytes <= most_spare_bytes)
        spare_.push_back(std::move(buffers));
}

void SpareBuffers::clear() {
    const std::lock_guard lock(mutex_);
    spare_.clear();
}

} // namespace clfilter
