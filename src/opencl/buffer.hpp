#pragma once

#include "opencl/context.hpp"

namespace clfilter {

/// Memory that a kernel can be given. Copies refer to the same memory.
class Buffer {
public:
    enum class Place {
        device,
        pinned_host, ///< Host memory that the device can reach at full speed, for transfers.
        fenced, ///< On a CPU, amid addresses that crash a kernel. Elsewhere the same as `device`.
    };

    Buffer() = default;
    Buffer(const Context& context, std::size_t size, Place place = Place::device);

    /// A part of this buffer. `offset` is a multiple of the device's buffer alignment.
    [[nodiscard]] Buffer part(std::size_t offset, std::size_t size) const;

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const cl::Buffer& handle() const { return *buffer_; }

private:
    friend class Queue;

    std::shared_ptr<cl::Buffer> buffer_;
    std::size_t size_ = 0;
    std::uint8_t* host_bytes_ = nullptr; ///< The memory itself, if it needs no mapping.
};

} // namespace clfilter
