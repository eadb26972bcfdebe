#pragma once

#include "base/sizes.hpp"
#include "layer/driver.hpp"

#include <atomic>
#include <span>

namespace clfilter::layer {

constexpr std::size_t band_bytes = 64 * kibibyte;
/// Those of a program's flags that its buffer no longer has for the driver.
constexpr cl_mem_flags placing_flags = CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// Every band's pattern is a part of it.
std::span<const std::uint8_t> band_noise();
/// Null if there is no room.
std::shared_ptr<std::uint8_t> allocate_pages(std::size_t size);
/// The buffer holds on to `host` for as long as the driver has it.
cl_mem buffer_over(cl_context context, cl_mem_flags flags,
                   const std::shared_ptr<std::uint8_t>& host, std::size_t offset, std::size_t size);

/// The buffer around one of the program's, whose ends are the guard bands.
class Surround {
public:
    Surround(cl_mem outer, std::size_t inner_size, std::shared_ptr<std::uint8_t> host);
    Surround(const Surround&) = delete;
    Surround& operator=(const Surround&) = delete;
    ~Surround() { next.clReleaseMemObject(outer); }

    /// `side` is 0 before the start, and 1 past the end.
    [[nodiscard]] std::size_t band_offset(int side) const {
        return side == 0 ? 0 : band_bytes + inner_size;
    }
    /// What a band must hold. It differs between buffers, so that a copy from one band to another
    /// shows. As reals it is finite, so that a stray read times zero stays zero, and a clamp
    /// changes it.
    [[nodiscard]] std::span<const std::uint8_t> pattern(int side) const;

    cl_mem outer;
    std::size_t inner_size;
    /// The bytes of `outer`, if the device works in the host's memory. The middle is then a buffer
    /// of its own over the same bytes, and otherwise a sub-buffer.
    std::shared_ptr<std::uint8_t> host;
    std::atomic<bool> has_patterns = false; ///< They are written before the first launch.

private:
    std::size_t phase_;
};

struct Guarded {
    cl_mem inner = nullptr; ///< Null if the driver will not have it, or if the request is wrong.
    std::shared_ptr<Surround> surround;
};

/// In place of clCreateBuffer, for flags without CL_MEM_USE_HOST_PTR.
Guarded create_guarded(cl_context context, cl_mem_flags flags, std::size_t size,
                       const void* content);
/// In bytes.
cl_ulong largest_buffer(cl_context context);

} // namespace clfilter::layer
