#include "opencl/buffer.hpp"

#include "base/os/machine.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "opencl/api.hpp"
#include "opencl/quirks.hpp"

#include <cstdlib>

namespace clfilter {
namespace {

/// As far as a 32-bit index into float4 can reach.
constexpr std::size_t fence_size = std::size_t{64} << 30;

using HostBytes = std::shared_ptr<std::uint8_t>;

/// Null if `bytes` is, or if the driver cannot tell when it is done with them, as under Wine.
std::shared_ptr<cl::Buffer> buffer_in(const Context& context, const HostBytes& bytes,
                                      std::size_t size) {
    if (!bytes)
        return nullptr;
    auto buffer = std::make_shared<cl::Buffer>(
        context.handle(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, bytes.get());
    // The driver may use the memory after our last handle has gone.
    auto* const held = new HostBytes(bytes);
    const auto release = [](cl_mem, void* share) { delete static_cast<HostBytes*>(share); };
    if (clSetMemObjectDestructorCallback(buffer->get(), release, held) != CL_SUCCESS) {
        delete held;
        return nullptr;
    }
    return buffer;
}

} // namespace

Buffer::Buffer(const Context& context, std::size_t size, Place place) : size_(size) {
    const DeviceInfo& device = context.info();
    if (size > device.largest_buffer)
        throw Error(Fault::file, "this needs a buffer of {} MiB, and the largest on {} is {} MiB",
                    size / mebibyte, printable(device.name), device.largest_buffer / mebibyte);
    const cl_mem_flags flags =
        CL_MEM_READ_WRITE | (place == Place::pinned_host ? CL_MEM_ALLOC_HOST_PTR : 0);
    checked(Fault::kernel, "allocate device memory", [&] {
        if (place == Place::fenced && device.kind == DeviceKind::cpu && !device.is_simulator())
            buffer_ = buffer_in(context, allocate_fenced(size, fence_size), size);
        if (place == Place::device && needs_no_mapping(device)) {
            // It is left as it is found, so that its pages cost nothing until they are used.
            const std::align_val_t alignment{device.buffer_alignment};
            const HostBytes bytes(static_cast<std::uint8_t*>(operator new(size, alignment)),
                                  [alignment](void* own) { operator delete(own, alignment); });
            buffer_ = buffer_in(context, bytes, size);
            host_bytes_ = buffer_ ? bytes.get() : nullptr;
        }
        if (!buffer_)
            buffer_ = std::make_shared<cl::Buffer>(context.handle(), flags, size);
    });
}

Buffer Buffer::part(std::size_t offset, std::size_t size) const {
    const cl_buffer_region region{offset, size};
    Buffer result;
    result.size_ = size;
    result.host_bytes_ = host_bytes_ ? host_bytes_ + offset : nullptr;
    result.buffer_ = checked(Fault::kernel, "divide a buffer", [&] {
        return std::make_shared<cl::Buffer>(
            buffer_->createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region));
    });
    return result;
}

} // namespace clfilter
