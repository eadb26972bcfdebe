#include "layer/calls.hpp"

#include "layer/launches.hpp"
#include "layer/link.hpp"
#include "opencl/status_name.hpp"

#include <atomic>

namespace clfilter::layer {
namespace {

std::atomic<bool> is_device_down = false;

/// A sound program can meet these, and may go another way then.
bool is_want_of_device(cl_int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
           status == CL_IMAGE_FORMAT_NOT_SUPPORTED || status == CL_INVALID_QUEUE_PROPERTIES ||
           status == CL_DEVICE_NOT_FOUND || status == CL_DEVICE_NOT_AVAILABLE ||
           status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

} // namespace

std::string usual_cause(cl_int status) {
    switch (status) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return "the device has too little free memory";
    case CL_OUT_OF_HOST_MEMORY:
        return "the host has too little free memory";
    case CL_OUT_OF_RESOURCES:
        return "the device lacks the memory or the registers for it";
    case CL_IMAGE_FORMAT_NOT_SUPPORTED:
        return "the device has no images of that channel order and type";
    case CL_IMAGE_FORMAT_MISMATCH:
        return "the two images have different formats";
    case CL_MEM_COPY_OVERLAP:
        return "the source and the target overlap";
    case CL_MISALIGNED_SUB_BUFFER_OFFSET:
        return "a sub-buffer must start at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, in bits";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return "a command that it waits for has failed";
    case CL_INVALID_QUEUE_PROPERTIES:
        return "the device has no queues with those properties";
    case CL_INVALID_DEVICE:
        return "the device is null, as when clGetDeviceIDs has found none of the type that was "
               "asked for, or it is not one of the context's";
    case CL_DEVICE_NOT_FOUND:
        return "the platform has no device of that type; 'clfilter devices' lists what there is";
    case CL_INVALID_CONTEXT:
        return "the context is null, or the queue, the memory and the kernel are of different ones";
    case CL_INVALID_COMMAND_QUEUE:
        return "the queue is null, or has been released";
    case CL_INVALID_MEM_OBJECT:
        return "it was given an image where it needs a buffer, or the other way round";
    case CL_INVALID_PROGRAM:
        return "the program is null, or has been released";
    case CL_INVALID_PROGRAM_EXECUTABLE:
        return "the program has not been built for this device, or its build has failed";
    case CL_LINK_PROGRAM_FAILURE:
        return "a function is defined in none of its parts, or in two";
    case CL_INVALID_KERNEL:
        return "the kernel is null, or has been released";
    case CL_INVALID_SAMPLER:
        return "the sampler is null, or has been released";
    case CL_INVALID_HOST_PTR:
        return "a host pointer and CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR need each other";
    case CL_INVALID_IMAGE_SIZE:
        return "a side of the image is 0 or more than the device takes, or its row pitch is wrong";
    case CL_INVALID_IMAGE_DESCRIPTOR:
        return "the image's type, sides and row pitch do not fit together";
    case CL_INVALID_EVENT:
    case CL_INVALID_EVENT_WAIT_LIST:
        return "an event is null or has been released, or the count does not fit the list";
    case CL_INVALID_OPERATION:
        return "the object's flags or its state do not allow that";
    default:
        return "one of its arguments is not allowed";
    }
}

void report_failure(const char* call, const Failure& failure, std::span<const cl_event> awaited) {
    catch_up(); // A launch that nobody has waited for may be the cause.
    if (failure.notice.message.empty() || is_device_down)
        return;
    Notice notice = failure.notice;
    cl_int cause = failure.status;
    // NVIDIA has one code for both.
    if (cause == CL_OUT_OF_RESOURCES && std::ranges::any_of(awaited, has_failed)) {
        cause = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        notice.message = usual_cause(cause);
    }
    notice.message =
        fmt::format("{} fails with {}: {}", call, status_name(failure.status), notice.message);
    if (is_want_of_device(cause))
        notice.severity = Severity::warning;
    tell(notice);
}

bool has_device_faulted() {
    return is_device_down;
}

void note_device_fault() {
    is_device_down = true;
}

} // namespace clfilter::layer
