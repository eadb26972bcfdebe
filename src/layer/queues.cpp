#include "layer/queues.hpp"

#include "layer/calls.hpp"
#include "layer/crashes.hpp"
#include "layer/memory.hpp"

namespace clfilter::layer {
namespace {

using Queues = Registry<cl_command_queue, Queue>;

cl_command_queue registered_queue(cl_command_queue handle, cl_device_id device,
                                  bool hides_profiling,
                                  std::vector<cl_queue_properties> given = {}) {
    if (!handle)
        return nullptr;
    note_driver_of(handle);
    const auto type = info<cl_device_type>(next.clGetDeviceInfo, device, CL_DEVICE_TYPE);
    const auto queue = std::make_shared<Queue>();
    queue->context = info<cl_context>(next.clGetCommandQueueInfo, handle, CL_QUEUE_CONTEXT);
    queue->device = device;
    queue->device_name = text_info(next.clGetDeviceInfo, device, CL_DEVICE_NAME);
    queue->is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    queue->is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    queue->has_known_threads = queue->is_cpu && meet_threads_of(*queue);
    queue->is_in_order =
        (info<cl_bitfield>(next.clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES) &
         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    queue->hides_profiling = hides_profiling;
    queue->given = std::move(given);
    Queues::set(handle, queue);
    return handle;
}

cl_command_queue create_queue(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties, cl_int* status) {
    return registered_queue(
        next.clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, status),
        device, (properties & CL_QUEUE_PROFILING_ENABLE) == 0);
}

cl_command_queue create_queue_with(cl_context context, cl_device_id device,
                                   const cl_queue_properties* given, cl_int* status) {
    cl_queue_properties flags = 0;
    std::vector<cl_queue_properties> list;
    const cl_queue_properties* const start = given;
    for (; given && given[0] != 0; given += 2) {
        if (given[0] == CL_QUEUE_PROPERTIES)
            flags = given[1];
        else
            list.insert(list.end(), given, given + 2);
    }
    list.insert(list.end(), {CL_QUEUE_PROPERTIES, flags | CL_QUEUE_PROFILING_ENABLE, 0});
    return registered_queue(
        next.clCreateCommandQueueWithProperties(context, device, list.data(), status), device,
        (flags & CL_QUEUE_PROFILING_ENABLE) == 0, {start, start ? given + 1 : start});
}

cl_int retain_queue(cl_command_queue handle) {
    if (const auto queue = Queues::find(handle))
        ++queue->references;
    return next.clRetainCommandQueue(handle);
}

cl_int release_queue(cl_command_queue handle) {
    // An inspector would keep the context alive.
    if (const auto queue = Queues::find(handle); queue && --queue->references == 0)
        queue->inspector = nullptr;
    return next.clReleaseCommandQueue(handle);
}

cl_int queue_info(cl_command_queue handle, cl_command_queue_info what, std::size_t room,
                  void* value, std::size_t* size) {
    const auto queue = Queues::find(handle);
    if (queue && queue->hides_profiling && what == CL_QUEUE_PROPERTIES_ARRAY)
        return Question{room, value, size}.answer_bytes(queue->given.data(),
                                                        std::span(queue->given).size_bytes());
    if (queue && queue->hides_profiling && what == CL_QUEUE_PROPERTIES)
        return Question{room, value, size}.answer(
            info<cl_command_queue_properties>(next.clGetCommandQueueInfo, handle, what) &
            ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE});
    return next.clGetCommandQueueInfo(handle, what, room, value, size);
}

cl_int profiling_info(cl_event event, cl_profiling_info what, std::size_t room, void* value,
                      std::size_t* size) {
    const auto queue =
        Queues::find(info<cl_command_queue>(next.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
    return queue && queue->hides_profiling
               ? CL_PROFILING_INFO_NOT_AVAILABLE
               : next.clGetEventProfilingInfo(event, what, room, value, size);
}

} // namespace

std::shared_ptr<Queue> queue_of(cl_command_queue handle) {
    // An extension may have made it.
    if (handle && !Queues::find(handle))
        if (auto* device = info<cl_device_id>(next.clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE))
            registered_queue(handle, device, false);
    return Queues::find(handle);
}

void replace_queue_calls(cl_icd_dispatch& table) {
    REPLACE(table, clCreateCommandQueue, create_queue);
    REPLACE(table, clCreateCommandQueueWithProperties, create_queue_with);
    REPLACE_QUIETLY(table, clRetainCommandQueue, retain_queue);
    REPLACE_QUIETLY(table, clReleaseCommandQueue, release_queue);
    REPLACE_QUIETLY(table, clGetCommandQueueInfo, queue_info);
    REPLACE_QUIETLY(table, clGetEventProfilingInfo, profiling_info);
    EXPLAIN(table, clCreateContext);
    EXPLAIN(table, clCreateContextFromType);
    EXPLAIN(table, clFlush);
    EXPLAIN(table, clFinish);
    EXPLAIN(table, clWaitForEvents);
    EXPLAIN(table, clEnqueueMarkerWithWaitList);
    EXPLAIN(table, clEnqueueBarrierWithWaitList);
}

} // namespace clfilter::layer
