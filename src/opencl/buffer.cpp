#include "opencl/buffer.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "opencl/api.hpp"
#include "opencl/quirks.hpp"

#include <sys/mman.h>

#include <cstdlib>

namespace clfilter {
namespace {

/// As far as a 32-bit index into float4 can reach. It costs only address space.
constexpr std::uint64_t fence_size = std::uint64_t{64} << 30;

struct Reservation {
    void* start;
    std::size_t size;

    ~Reservation() {
        if (start != MAP_FAILED)
            ::munmap(start, size);
    }
};

/// A buffer in `bytes`, which belong to `owner`.
template <typename Owner>
std::shared_ptr<cl::Buffer> buffer_in(const Context& context, void* bytes, std::size_t size,
                                      std::unique_ptr<Owner> owner) {
    auto buffer = std::make_shared<cl::Buffer>(
        context.handle(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, bytes);
    // The driver may use the memory after our last handle has gone.
    buffer->setDestructorCallback([](cl_mem, void* data) { delete static_cast<Owner*>(data); },
                                  owner.release());
    return buffer;
}

/// Null if the address space is limited.
std::shared_ptr<cl::Buffer> fenced_buffer(const Context& context, std::size_t size) {
    const std::size_t total = size + 2 * fence_size;
    // NOLINTNEXTLINE(modernize-make-unique): before Clang 16 it cannot make an aggregate.
    std::unique_ptr<Reservation> reserved(new Reservation{
        ::mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0),
        total});
    if (sizeof total < sizeof fence_size || reserved->start == MAP_FAILED)
        return nullptr;
    void* inside = static_cast<char*>(reserved->start) + fence_size;
    if (::mprotect(inside, size, PROT_READ | PROT_WRITE) != 0)
        return nullptr;
    return buffer_in(context, inside, size, std::move(reserved));
}

/// Memory that is left as it is found, so that its pages cost nothing until they are used.
class Allocation {
public:
    Allocation(std::size_t size, std::size_t alignment)
        : bytes_(static_cast<std::uint8_t*>(
              std::aligned_alloc(alignment, round_up(size, alignment)))) {
        if (!bytes_)
            throw std::bad_alloc();
    }
    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;
    ~Allocation() { std::free(bytes_); }

    [[nodiscard]] std::uint8_t* bytes() const { return bytes_; }

private:
    std::uint8_t* bytes_;
};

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
            buffer_ = fenced_buffer(context, size);
        if (place == Place::device && needs_no_mapping(device)) {
            auto memory = std::make_unique<Allocation>(size, device.buffer_alignment);
            host_bytes_ = memory->bytes();
            buffer_ = buffer_in(context, host_bytes_, size, std::move(memory));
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
