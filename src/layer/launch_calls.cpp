#include "layer/callback_line.hpp"
#include "layer/callbacks.hpp"
#include "layer/calls.hpp"
#include "layer/crashes.hpp"
#include "layer/geometry.hpp"
#include "layer/launches.hpp"

#include <algorithm>

namespace clfilter::layer {
namespace {

cl_int launch_range(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                    const std::size_t* offset, const std::size_t* global, const std::size_t* local,
                    cl_uint count, const cl_event* events, cl_event* event) {
    const auto enqueue = [&](std::span<const cl_event> after, cl_event* own) {
        return next.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local,
                                           static_cast<cl_uint>(after.size()),
                                           after.empty() ? nullptr : after.data(), own);
    };
    const auto kernel = Kernels::find(handle);
    const auto target = queue_of(queue);
    if (!kernel || !target || !global || (count == 0) != (events == nullptr))
        return next.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, count,
                                           events, event);
    const auto failure = [&](cl_int status, const std::string& predicate) {
        return Failure(
            status, Notice{.kind = "launch",
                           .message = fmt::format("kernel {} {}", quote(kernel->name), predicate),
                           .kernel = kernel->name});
    };
    if (dimensions < 1 || dimensions > 3)
        throw failure(CL_INVALID_WORK_DIMENSION,
                      fmt::format("is given {} dimensions, and can have 1, 2 or 3", dimensions));
    for (const Slot& slot : kernel->slots) {
        if (slot.memory && slot.memory->is_released())
            throw failure(
                CL_INVALID_MEM_OBJECT,
                fmt::format("has a buffer that has been released as {}. A kernel does not "
                            "keep its arguments alive",
                            slot.label()));
        if (slot.memory && slot.memory->context != target->context)
            throw failure(
                CL_INVALID_CONTEXT,
                fmt::format("has memory of another context than its queue's as {}", slot.label()));
    }

    NdRange range{.global = {1, 1, 1}, .dimensions = static_cast<int>(dimensions)};
    std::copy_n(global, dimensions, range.global.begin());
    if (offset)
        std::copy_n(offset, dimensions, range.offset.begin());
    if (local) {
        range.local = {1, 1, 1};
        std::copy_n(local, dimensions, range.local.begin());
    }
    // A wait on one queue does not start the commands of another.
    for (cl_event awaited : std::span(events, count))
        if (auto* other =
                info<cl_command_queue>(next.clGetEventInfo, awaited, CL_EVENT_COMMAND_QUEUE);
            other && other != queue)
            next.clFlush(other);
    // PoCL never ends a command that was to follow one which has failed already.
    const bool will_run = std::ranges::count(range.global, 0) == 0 &&
                          std::ranges::none_of(std::span(events, count), has_failed);
    const cl_int status = will_run
                              ? run_launch(queue, *kernel, range, {events, count}, enqueue, event)
                              : enqueue({events, count}, event);
    if (status != CL_SUCCESS)
        throw failure(status, why_no_launch(*kernel, handle, target->device, range, status));
    return status;
}

cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* events,
                   cl_event* event) {
    const std::size_t one = 1;
    return launch_range(queue, kernel, 1, nullptr, &one, &one, count, events, event);
}

/// A program that has its results may end without a word, and must have heard of any fault by then.
template <auto call, bool ends_callbacks = false>
void catch_up_after(cl_icd_dispatch& table) {
    static const auto inner = table.*call;
    table.*call = [](auto... arguments) {
        const auto result = inner(arguments...);
        if (ends_callbacks)
            await_left_callbacks();
        catch_up();
        return result;
    };
}

/// It is clFinish, or a transfer whose third argument says whether it blocks.
template <auto call>
void note_finish_by(cl_icd_dispatch& table) {
    static const auto inner = table.*call;
    table.*call = [](cl_command_queue queue, auto... arguments) {
        decltype(inner(queue, arguments...)) result{};
        note_finished_by(queue, [&] {
            result = inner(queue, arguments...);
            return std::get<1>(std::tuple(arguments..., CL_TRUE, CL_TRUE)) != CL_FALSE;
        });
        return result;
    };
}

/// Every call that enqueues a command has its queue first.
template <auto call>
void follow_checks(cl_icd_dispatch& table) {
    static const auto inner = table.*call;
    if (!inner)
        return;
    table.*call = []<typename... Arguments>(cl_command_queue queue, Arguments... arguments) {
        constexpr std::size_t list = place_of_events<Arguments...>;
        std::tuple passed(queue, arguments...);
        cl_uint& count = std::get<list>(passed);
        const cl_event*& events = std::get<list + 1>(passed);
        std::vector<cl_event> checks;
        std::vector<cl_event> all;
        await_crash();
        std::ignore = unexplained([&] {
            const std::span given = events_among(passed);
            all = checks = retain_checks_of(given, queue);
            if (!all.empty()) {
                all.insert(all.end(), given.begin(), given.end());
                events = all.data();
                count = static_cast<cl_uint>(all.size());
            }
            return CL_SUCCESS;
        });
        const auto result = std::apply(inner, passed);
        std::ranges::for_each(checks, next.clReleaseEvent);
        return result;
    };
}

template <auto... calls>
void follow_checks_in(cl_icd_dispatch& table) {
    (follow_checks<calls>(table), ...);
}

} // namespace

void replace_launch_calls(cl_icd_dispatch& table) {
    REPLACE(table, clEnqueueNDRangeKernel, launch_range);
    REPLACE(table, clEnqueueTask, launch_task);
    using Table = cl_icd_dispatch;
    for (const auto wrap :
         {catch_up_after<&Table::clFinish, true>, catch_up_after<&Table::clWaitForEvents, true>,
          catch_up_after<&Table::clGetEventInfo>, catch_up_after<&Table::clEnqueueReadBuffer>,
          catch_up_after<&Table::clEnqueueReadBufferRect>,
          catch_up_after<&Table::clEnqueueReadImage>, catch_up_after<&Table::clEnqueueMapBuffer>,
          catch_up_after<&Table::clEnqueueMapImage>, note_finish_by<&Table::clFinish>,
          note_finish_by<&Table::clEnqueueReadBuffer>, note_finish_by<&Table::clEnqueueReadImage>,
          note_finish_by<&Table::clEnqueueMapBuffer>})
        wrap(table);
    follow_checks_in<
        &Table::clEnqueueReadBuffer, &Table::clEnqueueWriteBuffer, &Table::clEnqueueCopyBuffer,
        &Table::clEnqueueReadImage, &Table::clEnqueueWriteImage, &Table::clEnqueueCopyImage,
        &Table::clEnqueueCopyImageToBuffer, &Table::clEnqueueCopyBufferToImage,
        &Table::clEnqueueMapBuffer, &Table::clEnqueueMapImage, &Table::clEnqueueUnmapMemObject,
        &Table::clEnqueueNDRangeKernel, &Table::clEnqueueTask, &Table::clEnqueueNativeKernel,
        &Table::clEnqueueWaitForEvents, &Table::clEnqueueAcquireGLObjects,
        &Table::clEnqueueReleaseGLObjects, &Table::clEnqueueReadBufferRect,
        &Table::clEnqueueWriteBufferRect, &Table::clEnqueueCopyBufferRect,
        &Table::clEnqueueFillBuffer, &Table::clEnqueueFillImage, &Table::clEnqueueMigrateMemObjects,
        &Table::clEnqueueMarkerWithWaitList, &Table::clEnqueueBarrierWithWaitList,
        &Table::clEnqueueSVMFree, &Table::clEnqueueSVMMemcpy, &Table::clEnqueueSVMMemFill,
        &Table::clEnqueueSVMMap, &Table::clEnqueueSVMUnmap, &Table::clEnqueueSVMMigrateMem>(table);
}

} // namespace clfilter::layer
