#include "layer/memory.hpp"

#include "base/os/machine.hpp"
#include "layer/calls.hpp"

#include <algorithm>

namespace clfilter::layer {
namespace {

/// By the address of their table of functions.
using Drivers = Registry<const void*, bool>;

std::shared_ptr<Memory> describe_memory(cl_mem handle, const char* unguarded) {
    auto memory = std::make_shared<Memory>();
    memory->handle = handle;
    memory->context = info<cl_context>(next.clGetMemObjectInfo, handle, CL_MEM_CONTEXT);
    memory->type = info<cl_mem_object_type>(next.clGetMemObjectInfo, handle, CL_MEM_TYPE);
    memory->size = info<std::size_t>(next.clGetMemObjectInfo, handle, CL_MEM_SIZE);
    memory->unguarded = unguarded;
    return memory;
}

cl_int retain_memory(cl_mem handle) {
    if (const auto memory = Memories::find(handle); memory && !memory->is_released())
        ++memory->references;
    return next.clRetainMemObject(handle);
}

/// Unless the driver `has` that reference, only the layer has counted it.
cl_int release_known(Memory& memory, bool has = true) {
    const bool is_last = --memory.references == 0;
    const auto surround = is_last ? std::move(memory.surround) : nullptr;
    const cl_int status = has ? next.clReleaseMemObject(memory.handle) : CL_SUCCESS;
    if (is_last && memory.parent)
        release_known(*memory.parent, memory.retains_parent);
    return status;
}

cl_int release_memory(cl_mem handle) {
    const auto memory = Memories::find(handle);
    if (memory && !memory->is_released())
        return release_known(*memory);
    // Tidying code often releases what it never made.
    return handle ? explained("clReleaseMemObject", next.clReleaseMemObject, handle)
                  : next.clReleaseMemObject(handle);
}

/// `handle` may be null.
cl_mem register_memory(cl_mem handle, const char* unguarded, cl_mem parent = nullptr,
                       std::size_t origin = 0) {
    if (!handle)
        return nullptr;
    note_driver_of(handle);
    const auto memory = describe_memory(handle, unguarded);
    if (const auto whole = Memories::find(parent); whole && !whole->is_released()) {
        ++whole->references;
        memory->retains_parent =
            info<cl_mem>(next.clGetMemObjectInfo, handle, CL_MEM_ASSOCIATED_MEMOBJECT) != parent &&
            next.clRetainMemObject(parent) == CL_SUCCESS;
        memory->parent = whole;
        memory->origin = origin;
        memory->surround = memory->is_buffer() ? whole->surround : nullptr;
        memory->unguarded = whole->unguarded ? whole->unguarded : unguarded;
    }
    Memories::set(handle, memory);
    return handle;
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* content,
                     cl_int* status) {
    const bool is_hosts = (flags & CL_MEM_USE_HOST_PTR) != 0;
    if (const auto [inner, surround] =
            is_hosts ? Guarded() : create_guarded(context, flags, size, content);
        inner) {
        const auto memory = Memories::find(register_memory(inner, nullptr));
        memory->surround = surround;
        memory->flags = flags;
        return inner;
    }
    cl_mem plain = next.clCreateBuffer(context, flags, size, content, status);
    if (*status == CL_INVALID_BUFFER_SIZE)
        throw Failure(*status, fmt::format("a buffer on this device has from 1 to {} bytes, not {}",
                                           largest_buffer(context), size));
    return register_memory(plain, is_hosts ? "is the program's own memory (CL_MEM_USE_HOST_PTR)"
                                           : "the driver cannot safely put inside a larger one");
}

cl_mem create_buffer_with(cl_context context, const cl_mem_properties* properties,
                          cl_mem_flags flags, std::size_t size, void* content, cl_int* status) {
    if (!properties || properties[0] == 0)
        return create_buffer(context, flags, size, content, status);
    return register_memory(
        next.clCreateBufferWithProperties(context, properties, flags, size, content, status),
        "has properties of an extension");
}

cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* wish, cl_int* status) {
    const auto whole = live_memory(parent);
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !wish)
        return next.clCreateSubBuffer(parent, flags, type, wish, status);
    const auto [origin, size] = *static_cast<const cl_buffer_region*>(wish);
    if (whole->parent)
        throw Failure(CL_INVALID_MEM_OBJECT, "there are no sub-buffers of sub-buffers");
    if (origin > whole->size || size > whole->size - origin)
        throw Failure(CL_INVALID_VALUE,
                      fmt::format("{} from {} on go past the end of a buffer of {}",
                                  counted(size, "byte"), origin, whole->size));
    const bool is_part = whole->surround && !whole->surround->host;
    if (is_part) {
        // It inherits from the buffer that the program knows, and may not widen what that allows.
        for (const cl_mem_flags group :
             {CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
              CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS}) {
            const cl_mem_flags limit = whole->flags & group & ~cl_mem_flags{CL_MEM_READ_WRITE};
            if ((flags & group) == 0)
                flags |= limit;
            else if (limit != 0 && (flags & group) != limit &&
                     (flags & group) != CL_MEM_HOST_NO_ACCESS)
                throw Failure(CL_INVALID_VALUE, "its flags allow more than those of its buffer");
        }
    }
    const auto [outer, start] = is_part ? whole->place() : std::pair(parent, std::size_t{0});
    const cl_buffer_region region{start + origin, size};
    return register_memory(next.clCreateSubBuffer(outer, flags, type, &region, status),
                           "is a sub-buffer; only the ends of its parent have", parent, origin);
}

cl_mem registered_image(cl_mem image, const cl_image_desc* shape, cl_int status) {
    if (status != CL_SUCCESS && shape && shape->image_row_pitch != 0 &&
        (status == CL_INVALID_IMAGE_DESCRIPTOR || status == CL_INVALID_IMAGE_SIZE ||
         status == CL_INVALID_VALUE))
        throw Failure(status,
                      fmt::format("an image of {}x{} has the row pitch {}; a pitch counts "
                                  "the bytes from one row to the next, so it is at least the "
                                  "width times a pixel's bytes, or 0 with no host pointer",
                                  shape->image_width, shape->image_height, shape->image_row_pitch));
    return register_memory(image, nullptr, image && shape ? shape->buffer : nullptr);
}

cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                    const cl_image_desc* shape, void* content, cl_int* status) {
    cl_mem image = next.clCreateImage(context, flags, format, shape, content, status);
    return registered_image(image, shape, *status);
}

cl_mem create_image_with(cl_context context, const cl_mem_properties* properties,
                         cl_mem_flags flags, const cl_image_format* format,
                         const cl_image_desc* shape, void* content, cl_int* status) {
    cl_mem image = next.clCreateImageWithProperties(context, properties, flags, format, shape,
                                                    content, status);
    return registered_image(image, shape, *status);
}

cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       std::size_t width, std::size_t height, std::size_t pitch, void* content,
                       cl_int* status) {
    cl_mem image =
        next.clCreateImage2D(context, flags, format, width, height, pitch, content, status);
    cl_image_desc shape{};
    shape.image_width = width;
    shape.image_height = height;
    shape.image_row_pitch = pitch;
    return registered_image(image, &shape, *status);
}

/// A buffer must not show that it is part of another.
cl_int memory_info(cl_mem handle, cl_mem_info what, std::size_t room, void* value,
                   std::size_t* size) {
    const Question question{room, value, size};
    const auto memory = Memories::find(handle);
    if (!memory || !memory->surround)
        return next.clGetMemObjectInfo(handle, what, room, value, size);
    cl_mem parent = memory->parent ? memory->parent->handle : nullptr;
    switch (what) {
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return question.answer(parent);
    case CL_MEM_OFFSET:
        return question.answer(memory->origin);
    case CL_MEM_HOST_PTR:
        return question.answer(static_cast<void*>(nullptr));
    case CL_MEM_FLAGS:
        return question.answer(parent ? (info<cl_mem_flags>(next.clGetMemObjectInfo, handle, what) &
                                         ~cl_mem_flags{CL_MEM_USE_HOST_PTR}) |
                                            (memory->parent->flags & placing_flags)
                                      : memory->flags);
    default:
        return next.clGetMemObjectInfo(handle, what, room, value, size);
    }
}

} // namespace

void note_driver_of(const void* object) {
    Drivers::set(*static_cast<const void* const*>(object), std::make_shared<bool>());
}

std::shared_ptr<Memory> live_memory(cl_mem handle) {
    if (auto memory = Memories::find(handle); memory && !memory->is_released())
        return memory;
    const void* table = nullptr;
    peek_memory(handle, sizeof table).copy(reinterpret_cast<char*>(&table), sizeof table);
    if (!Drivers::find(table))
        return nullptr;
    auto memory = describe_memory(handle, "an extension has made");
    return memory->type == 0 ? nullptr : memory;
}

std::string instead_of_memory(cl_mem handle) {
    if (!handle)
        return "null; see whether the call that should have made it failed";
    if (Memories::find(handle))
        return "a buffer that has been released";
    return fmt::format(
        "{}, which is no cl_mem. A device cannot use the host's memory: make a buffer with "
        "clCreateBuffer, copy the data into it, and pass that",
        peek_memory(handle, 1).empty() ? "a number" : "a host pointer");
}

void require_memory(cl_mem handle) {
    if (!live_memory(handle))
        throw Failure(CL_INVALID_MEM_OBJECT, "it is given " + instead_of_memory(handle));
}

void replace_memory_calls(cl_icd_dispatch& table) {
    REPLACE(table, clCreateBuffer, create_buffer);
    REPLACE(table, clCreateBufferWithProperties, create_buffer_with);
    REPLACE(table, clCreateSubBuffer, create_sub_buffer);
    REPLACE(table, clCreateImage, create_image);
    REPLACE(table, clCreateImageWithProperties, create_image_with);
    REPLACE(table, clCreateImage2D, create_image_2d);
    EXPLAIN(table, clCreateImage3D);
    REPLACE_QUIETLY(table, clRetainMemObject, retain_memory);
    REPLACE_QUIETLY(table, clReleaseMemObject, release_memory);
    REPLACE_QUIETLY(table, clGetMemObjectInfo, memory_info);
}

} // namespace clfilter::layer
