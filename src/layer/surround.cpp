#include "layer/surround.hpp"

#include "base/random.hpp"
#include "base/scalar.hpp"
#include "layer/sub_buffer_trial.hpp"
#include "opencl/quirks.hpp"

#include <algorithm>

namespace clfilter::layer {
namespace {

constexpr std::size_t phases = 4096;
constexpr std::size_t phase_step = 8;

std::vector<cl_device_id> devices_of(cl_context context) {
    return list_info<cl_device_id>(next.clGetContextInfo, context, CL_CONTEXT_DEVICES);
}

/// As much of it as its quirks depend on.
DeviceInfo describe_device(cl_device_id device) {
    const auto type = info<cl_device_type>(next.clGetDeviceInfo, device, CL_DEVICE_TYPE);
    return {.name = text_info(next.clGetDeviceInfo, device, CL_DEVICE_NAME),
            .kind = (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceKind::cpu : DeviceKind::discrete_gpu,
            .platform =
                text_info(next.clGetPlatformInfo,
                          info<cl_platform_id>(next.clGetDeviceInfo, device, CL_DEVICE_PLATFORM),
                          CL_PLATFORM_NAME),
            .shares_host_memory =
                info<cl_bool>(next.clGetDeviceInfo, device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0};
}

Guarded in_host_memory(cl_context context, cl_mem_flags flags, std::size_t size,
                       const void* content) {
    // A write beyond the band would spoil the heap, and pages cost nothing until then.
    const std::size_t slack = mebibyte + std::min(size, 16 * mebibyte);
    const auto host = allocate_pages(size + 2 * band_bytes + slack);
    cl_mem outer =
        host ? buffer_over(context, CL_MEM_READ_WRITE, host, 0, size + 2 * band_bytes) : nullptr;
    if (!outer)
        return {};
    if (content)
        std::memcpy(host.get() + band_bytes, content, size);
    auto surround = std::make_shared<Surround>(outer, size, host);
    return {buffer_over(context, flags, host, band_bytes, size), std::move(surround)};
}

bool copy_into(const Surround& surround, cl_context context, const void* content) {
    cl_command_queue queue =
        next.clCreateCommandQueue(context, devices_of(context).at(0), 0, nullptr);
    if (!queue)
        return false;
    const cl_int status =
        next.clEnqueueWriteBuffer(queue, surround.outer, CL_TRUE, band_bytes, surround.inner_size,
                                  content, 0, nullptr, nullptr);
    const bool is_done = status == CL_SUCCESS && next.clFinish(queue) == CL_SUCCESS;
    next.clReleaseCommandQueue(queue);
    return is_done;
}

} // namespace

std::span<const std::uint8_t> band_noise() {
    static const auto* const noise = [] {
        auto* bytes = new Bytes(band_bytes + (phases + 1) * phase_step);
        Random random(1);
        // The highest byte of a real: of both signs, and both below 1 and above.
        constexpr std::array tops{0x38, 0x3B, 0x41, 0x43, 0xB8, 0xBB, 0xC1, 0xC3};
        for (std::size_t at = 0; at < bytes->size(); ++at)
            (*bytes)[at] = static_cast<std::uint8_t>(at % 4 == 3   ? tops.at(random.between(0, 7))
                                                     : at % 4 == 1 ? random.between(1, 0x7B)
                                                                   : random.between(1, 0xFE));
        return bytes;
    }();
    return *noise;
}

std::shared_ptr<std::uint8_t> allocate_pages(std::size_t size) {
    constexpr std::align_val_t page{4 * kibibyte};
    return {static_cast<std::uint8_t*>(operator new(size, page, std::nothrow)),
            [=](std::uint8_t* bytes) { operator delete(bytes, page); }};
}

cl_mem buffer_over(cl_context context, cl_mem_flags flags,
                   const std::shared_ptr<std::uint8_t>& host, std::size_t offset,
                   std::size_t size) {
    using Share = std::shared_ptr<std::uint8_t>;
    cl_mem buffer = next.clCreateBuffer(context, flags | CL_MEM_USE_HOST_PTR, size,
                                        host.get() + offset, nullptr);
    if (buffer)
        next.clSetMemObjectDestructorCallback(
            buffer, [](cl_mem, void* share) { delete static_cast<Share*>(share); },
            new Share(host));
    return buffer;
}

Surround::Surround(cl_mem outer, std::size_t inner_size, std::shared_ptr<std::uint8_t> host)
    : outer(outer), inner_size(inner_size), host(std::move(host)) {
    static std::atomic<std::size_t> made = 0;
    phase_ = 2 * made++ % phases;
}

std::span<const std::uint8_t> Surround::pattern(int side) const {
    // The reals of the second band are aligned as the buffer's own are.
    return band_noise().subspan((phase_ + side) * phase_step + side * (inner_size % phase_step),
                                band_bytes);
}

cl_ulong largest_buffer(cl_context context) {
    cl_ulong largest = 0;
    for (cl_device_id device : devices_of(context))
        largest = std::max(
            largest, info<cl_ulong>(next.clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    return largest;
}

Guarded create_guarded(cl_context context, cl_mem_flags flags, std::size_t size,
                       const void* content) {
    if (size == 0 || size > largest_buffer(context) ||
        ((flags & CL_MEM_COPY_HOST_PTR) != 0) != (content != nullptr))
        return {};
    const std::vector<cl_device_id> handles = devices_of(context);
    std::vector<DeviceInfo> devices;
    std::ranges::transform(handles, std::back_inserter(devices), describe_device);
    const cl_mem_flags access = flags & ~placing_flags;
    if (std::ranges::all_of(devices, needs_no_mapping))
        return in_host_memory(context, access, size, content);
    const auto passes = [&](cl_device_id each) { return passes_sub_buffer_trial(context, each); };
    if (std::ranges::any_of(devices, mishandles_sub_buffers) ||
        !std::ranges::all_of(handles, passes))
        return {};
    cl_mem outer = next.clCreateBuffer(context, CL_MEM_READ_WRITE | (flags & CL_MEM_ALLOC_HOST_PTR),
                                       size + 2 * band_bytes, nullptr, nullptr);
    if (!outer)
        return {};
    auto surround = std::make_shared<Surround>(outer, size, nullptr);
    if (content && !copy_into(*surround, context, content))
        return {};
    const cl_buffer_region region{band_bytes, size};
    return {next.clCreateSubBuffer(outer, access, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr),
            std::move(surround)};
}

} // namespace clfilter::layer
