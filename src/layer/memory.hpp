#pragma once

#include "layer/surround.hpp"

namespace clfilter::layer {

/// A program's buffer or image.
struct Memory {
    cl_mem handle = nullptr;
    cl_context context = nullptr;
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    std::size_t size = 0;
    cl_mem_flags flags = 0; ///< As the program gave them, if it has a surround of its own.
    /// The buffer that a sub-buffer or an image is made of. It counts among its `references`.
    std::shared_ptr<Memory> parent;
    bool retains_parent = false; ///< The driver knows another as its parent, so the layer does.
    std::size_t origin = 0;      ///< In its parent.
    std::shared_ptr<Surround> surround; ///< Its own or its parent's, until it is released.
    /// Completes "a buffer that ..." if its own ends have no bands.
    const char* unguarded = nullptr;
    std::atomic<int> references = 1; ///< The program's.

    [[nodiscard]] bool is_buffer() const { return type == CL_MEM_OBJECT_BUFFER; }
    [[nodiscard]] bool is_released() const { return references <= 0; }
    /// A buffer that has its bytes, and where they start in it.
    [[nodiscard]] std::pair<cl_mem, std::size_t> place() const {
        return surround ? std::pair(surround->outer, band_bytes + origin)
                        : std::pair(handle, std::size_t{0});
    }
};

using Memories = Registry<cl_mem, Memory>;

/// Null unless `handle`, which may be any address, is a buffer or an image that is alive. One that
/// an extension has made is known by its first word, which is that of every object of its driver.
std::shared_ptr<Memory> live_memory(cl_mem handle);
/// Completes "... is" for what is no live memory.
std::string instead_of_memory(cl_mem handle);
/// Call with an object of each driver.
void note_driver_of(const void* object);

} // namespace clfilter::layer
