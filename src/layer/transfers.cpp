#include "layer/calls.hpp"
#include "layer/memory.hpp"

#include <array>

// The commands that move a buffer's bytes. Their bounds are checked here, to name them, and since
// a driver may hold a sub-buffer only to those of its parent, which has the bands.

namespace clfilter::layer {
namespace {

using Triple = const std::size_t*;

void require_inside(cl_mem buffer, std::size_t offset, std::size_t size,
                    const std::string& hint = "") {
    const auto memory = live_memory(buffer);
    if (memory->is_buffer() && (offset > memory->size || size > memory->size - offset))
        throw Failure(CL_INVALID_VALUE,
                      fmt::format("{} from {} on go past the end of a buffer of {}{}",
                                  counted(size, "byte"), offset, memory->size, hint));
}

std::string about_pitch(std::size_t pitch, std::size_t row_bytes, std::size_t rows) {
    return fmt::format(
        "the row pitch is {}{}, and a row has {}. A pitch counts the bytes from one "
        "row to the next, so it follows from the width",
        pitch, pitch % std::max<std::size_t>(rows, 1) == 0 ? ", which follows from the height" : "",
        counted(row_bytes, "byte"));
}

/// One side of a command for a rectangle.
struct Rectangle {
    cl_mem buffer; ///< Null for the host's memory.
    Triple origin;
    std::size_t row_pitch;
    std::size_t slice_pitch;
};

template <typename Enqueue>
cl_int move_rectangle(Triple region, const std::array<Rectangle, 2>& sides, Enqueue enqueue) {
    if (!region || !sides[0].origin || !sides[1].origin || region[1] == 0 || region[2] == 0)
        return enqueue();
    for (const auto& [buffer, origin, given_row, given_slice] : sides) {
        const std::size_t row = given_row != 0 ? given_row : region[0];
        const std::size_t slice = given_slice != 0 ? given_slice : row * region[1];
        if (buffer)
            require_inside(buffer, origin[2] * slice + origin[1] * row + origin[0],
                           (region[2] - 1) * slice + (region[1] - 1) * row + region[0],
                           row == region[0] ? "" : "; " + about_pitch(row, region[0], region[1]));
    }
    const cl_int status = enqueue();
    for (const Rectangle& side : sides)
        if (status == CL_INVALID_VALUE && side.row_pitch != 0 && side.row_pitch < region[0])
            throw Failure(status, about_pitch(side.row_pitch, region[0], region[1]));
    return status;
}

/// Reads or writes.
template <auto call>
constexpr auto host_rectangle = [](cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                   Triple origin, Triple host_origin, Triple region,
                                   std::size_t row, std::size_t slice, std::size_t host_row,
                                   std::size_t host_slice, auto... rest) {
    return move_rectangle(
        region, {{{buffer, origin, row, slice}, {nullptr, host_origin, host_row, host_slice}}},
        [&] {
            return (next.*call)(queue, buffer, blocks, origin, host_origin, region, row, slice,
                                host_row, host_slice, rest...);
        });
};

constexpr auto copy_rectangle = [](cl_command_queue queue, cl_mem from, cl_mem to,
                                   Triple from_origin, Triple to_origin, Triple region,
                                   std::size_t from_row, std::size_t from_slice, std::size_t to_row,
                                   std::size_t to_slice, auto... rest) {
    return move_rectangle(
        region, {{{from, from_origin, from_row, from_slice}, {to, to_origin, to_row, to_slice}}},
        [&] {
            return next.clEnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, region,
                                                from_row, from_slice, to_row, to_slice, rest...);
        });
};

template <auto call>
constexpr auto host_range = [](cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                               std::size_t offset, std::size_t size, auto* host, auto... rest) {
    require_inside(buffer, offset, size);
    const cl_int status = (next.*call)(queue, buffer, blocks, offset, size, host, rest...);
    if (status == CL_INVALID_VALUE && (!host || size == 0))
        throw Failure(status, host ? "its size is 0" : "its host pointer is null");
    return status;
};

constexpr auto copy_range = [](cl_command_queue queue, cl_mem from, cl_mem to,
                               std::size_t from_offset, std::size_t to_offset, std::size_t size,
                               auto... rest) {
    require_inside(from, from_offset, size);
    require_inside(to, to_offset, size);
    return next.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, rest...);
};

constexpr auto fill_range = [](cl_command_queue queue, cl_mem buffer, const void* pattern,
                               std::size_t pattern_size, std::size_t offset, std::size_t size,
                               auto... rest) {
    require_inside(buffer, offset, size);
    return next.clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, rest...);
};

constexpr auto map_range = [](cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                              cl_map_flags flags, std::size_t offset, std::size_t size,
                              auto... rest) {
    require_inside(buffer, offset, size);
    return next.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, rest...);
};

constexpr auto unmap = [](cl_command_queue queue, cl_mem mapped, auto... rest) {
    // What the host has written past its end is no launch's fault.
    if (const auto surround = live_memory(mapped)->surround)
        surround->has_patterns = false;
    return next.clEnqueueUnmapMemObject(queue, mapped, rest...);
};

void require_pixels_inside(cl_mem buffer, std::size_t offset, cl_mem image, Triple region) {
    if (region)
        require_inside(buffer, offset,
                       info<std::size_t>(next.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE) *
                           region[0] * region[1] * region[2]);
}

constexpr auto buffer_to_image = [](cl_command_queue queue, cl_mem buffer, cl_mem image,
                                    std::size_t offset, Triple origin, Triple region,
                                    auto... rest) {
    require_pixels_inside(buffer, offset, image, region);
    return next.clEnqueueCopyBufferToImage(queue, buffer, image, offset, origin, region, rest...);
};

constexpr auto image_to_buffer = [](cl_command_queue queue, cl_mem image, cl_mem buffer,
                                    Triple origin, Triple region, std::size_t offset,
                                    auto... rest) {
    require_pixels_inside(buffer, offset, image, region);
    return next.clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, offset, rest...);
};

template <auto call>
constexpr auto host_image = [](cl_command_queue queue, cl_mem image, cl_bool blocks, Triple origin,
                               Triple region, std::size_t pitch, auto... rest) {
    const cl_int status = (next.*call)(queue, image, blocks, origin, region, pitch, rest...);
    if (status != CL_INVALID_VALUE || !origin || !region)
        return status;
    const auto measure = [&](cl_image_info what) {
        return info<std::size_t>(next.clGetImageInfo, image, what);
    };
    if (const std::size_t row = region[0] * measure(CL_IMAGE_ELEMENT_SIZE);
        pitch != 0 && pitch < row)
        throw Failure(status, about_pitch(pitch, row, region[1]));
    throw Failure(status,
                  fmt::format("its region is {}x{}x{} from {},{},{}, in an image of {}x{}. A "
                              "region counts pixels, and none of its sides may be 0",
                              region[0], region[1], region[2], origin[0], origin[1], origin[2],
                              measure(CL_IMAGE_WIDTH), measure(CL_IMAGE_HEIGHT)));
};

} // namespace

void replace_transfer_calls(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    REPLACE(table, clEnqueueReadBuffer, host_range<&Table::clEnqueueReadBuffer>);
    REPLACE(table, clEnqueueWriteBuffer, host_range<&Table::clEnqueueWriteBuffer>);
    REPLACE(table, clEnqueueReadBufferRect, host_rectangle<&Table::clEnqueueReadBufferRect>);
    REPLACE(table, clEnqueueWriteBufferRect, host_rectangle<&Table::clEnqueueWriteBufferRect>);
    REPLACE(table, clEnqueueReadImage, host_image<&Table::clEnqueueReadImage>);
    REPLACE(table, clEnqueueWriteImage, host_image<&Table::clEnqueueWriteImage>);
    REPLACE(table, clEnqueueCopyBuffer, copy_range);
    REPLACE(table, clEnqueueCopyBufferRect, copy_rectangle);
    REPLACE(table, clEnqueueFillBuffer, fill_range);
    REPLACE(table, clEnqueueMapBuffer, map_range);
    REPLACE(table, clEnqueueCopyBufferToImage, buffer_to_image);
    REPLACE(table, clEnqueueCopyImageToBuffer, image_to_buffer);
    EXPLAIN(table, clEnqueueCopyImage);
    EXPLAIN(table, clEnqueueFillImage);
    EXPLAIN(table, clEnqueueMapImage);
    REPLACE(table, clEnqueueUnmapMemObject, unmap);
}

} // namespace clfilter::layer
