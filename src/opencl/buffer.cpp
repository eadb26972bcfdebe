#include "opencl/buffer.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "opencl/api.hpp"

namespace clfilter {

Buffer::Buffer(const Context& context, std::size_t size, Place place) : size_(size) {
    const DeviceInfo& device = context.info();
    if (size > device.largest_buffer)
        throw Error(Fault::file, "this needs a buffer of {} MiB, and the largest on {} is {} MiB",
                    size / mebibyte, printable(device.name), device.largest_buffer / mebibyte);
    const cl_mem_flags flags =
        CL_MEM_READ_WRITE | (place == Place::pinned_host ? CL_MEM_ALLOC_HOST_PTR : 0);
    buffer_ = checked(Fault::kernel, "allocate device memory",
                      [&] { return std::make_shared<cl::Buffer>(context.handle(), flags, size); });
}

Buffer Buffer::part(std::size_t offset, std::size_t size) const {
    const cl_buffer_region region{offset, size};
    Buffer result;
    result.size_ = size;
    result.buffer_ = checked(Fault::kernel, "divide a buffer", [&] {
        return std::make_shared<cl::Buffer>(
            buffer_->createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region));
    });
    return result;
}

} // namespace clfilter
