#include "layer/queues.hpp"

#include "layer/calls.hpp"
#include "layer/memory.hpp"

namespace clfilter::layer {
namespace {

using Queues = Registry<cl_command_queue, const Queue>;
using EventCallback = void(CL_CALLBACK*)(cl_event, cl_int, void*);

/// User events that are not set, and callbacks that have not returned.
std::atomic<int> open_promises = 0;

cl_command_queue registered_queue(cl_command_queue handle, cl_device_id device,
                                  bool hides_profiling,
                                  std::vector<cl_queue_properties> given = {}) {
    if (!handle)
        return nullptr;
    note_driver_of(handle);
    const auto type = info<cl_device_type>(next.clGetDeviceInfo, device, CL_DEVICE_TYPE);
    Queues::set(handle, std::make_shared<const Queue>(Queue{
                            device, text_info(next.clGetDeviceInfo, device, CL_DEVICE_NAME),
                            (type & CL_DEVICE_TYPE_CPU) != 0, hides_profiling, std::move(given)}));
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

cl_event create_user_event(cl_context context, cl_int* status) {
    cl_event event = next.clCreateUserEvent(context, status);
    open_promises += event ? 1 : 0;
    return event;
}

cl_int set_user_event(cl_event event, cl_int outcome) {
    const cl_int status = next.clSetUserEventStatus(event, outcome);
    open_promises -= status == CL_SUCCESS ? 1 : 0;
    return status;
}

cl_int set_callback(cl_event event, cl_int when, EventCallback callback, void* data) {
    using Wish = std::pair<EventCallback, void*>;
    if (!callback)
        return next.clSetEventCallback(event, when, callback, data);
    const auto marked = [](cl_event done, cl_int outcome, void* kept) {
        const std::unique_ptr<Wish> wish(static_cast<Wish*>(kept));
        wish->first(done, outcome, wish->second);
        --open_promises;
    };
    auto* const wish = new Wish(callback, data);
    ++open_promises;
    const cl_int status = next.clSetEventCallback(event, when, marked, wish);
    if (status != CL_SUCCESS) {
        delete wish;
        --open_promises;
    }
    return status;
}

} // namespace

std::shared_ptr<const Queue> queue_of(cl_command_queue handle) {
    // An extension may have made it.
    if (handle && !Queues::find(handle))
        if (auto* device = info<cl_device_id>(next.clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE))
            registered_queue(handle, device, false);
    return Queues::find(handle);
}

bool may_wait() {
    return open_promises <= 0;
}

void replace_queue_calls(cl_icd_dispatch& table) {
    REPLACE(table, clCreateCommandQueue, create_queue);
    REPLACE(table, clCreateCommandQueueWithProperties, create_queue_with);
    REPLACE(table, clCreateUserEvent, create_user_event);
    REPLACE(table, clSetUserEventStatus, set_user_event);
    REPLACE(table, clSetEventCallback, set_callback);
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
