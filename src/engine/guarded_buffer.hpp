#pragma once

#include "opencl/queue.hpp"

namespace clfilter {

/// A buffer full of noise between two bands of noise. A kernel that reads what nothing wrote gets
/// a wrong result, and one that writes outside the buffer changes a band.
class GuardedBuffer {
public:
    GuardedBuffer(const Context& context, Queue& queue, std::size_t size, std::size_t band_size,
                  std::uint64_t seed);

    [[nodiscard]] const Buffer& buffer() const { return inner_; }
    /// Where a band was changed, such as "up to 4 bytes past the end"; nothing if both are intact.
    [[nodiscard]] std::optional<std::string> breach(Queue& queue) const;

private:
    std::vector<std::uint8_t> band_;
    Buffer outer_;
    Buffer inner_;
};

} // namespace clfilter
