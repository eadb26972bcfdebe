/* A layer that makes the device below it a GPU with some habits of NVIDIA's, and prints how many
   events it has made for launches. Each launch takes 0.02 ms. Of those of kernel `store`, counted
   from 1, number LONG takes 500 ms more, and number FAULT ends all work. */
#include "layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Atomic cl_ulong launches;
static _Atomic int events;
static _Atomic int has_faulted;
static _Atomic(cl_event) long_launch;

static cl_int device_info(cl_device_id device, cl_device_info what, size_t room, void* value,
                          size_t* size) {
    static const char extensions[] = "cl_nv_device_attribute_query";
    if (what == CL_DEVICE_TYPE && value) {
        *(cl_device_type*)value = CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU; /* As a simulator is. */
        return CL_SUCCESS;
    }
    if (what != CL_DEVICE_EXTENSIONS)
        return driver->clGetDeviceInfo(device, what, room, value, size);
    for (size_t i = 0; value && i < room && i < sizeof extensions; ++i)
        ((char*)value)[i] = extensions[i];
    if (size)
        *size = sizeof extensions;
    return CL_SUCCESS;
}

static cl_ulong number(const char* variable) {
    const char* text = getenv(variable);
    return text ? strtoul(text, NULL, 10) : 0;
}

static cl_int profiling_info(cl_event event, cl_profiling_info what, size_t room, void* value,
                             size_t* size) {
    (void)room, (void)size;
    const cl_ulong nanoseconds = event == long_launch ? 500020000 : 20000;
    *(cl_ulong*)value = what == CL_PROFILING_COMMAND_END ? nanoseconds : 0;
    return CL_SUCCESS;
}

static cl_int program_info(cl_program program, cl_program_info what, size_t room, void* value,
                           size_t* size) {
    size_t kernels = 0;
    if (what == CL_PROGRAM_KERNEL_NAMES &&
        driver->clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL) ==
            CL_SUCCESS &&
        kernels == 0)
        abort();
    return driver->clGetProgramInfo(program, what, room, value, size);
}

static cl_int event_info(cl_event event, cl_event_info what, size_t room, void* value,
                         size_t* size) {
    return has_faulted ? CL_OUT_OF_RESOURCES
                       : driver->clGetEventInfo(event, what, room, value, size);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                     const cl_event* after, cl_event* event) {
    for (cl_uint i = 0; i < count; ++i) {
        cl_int state = CL_COMPLETE;
        driver->clGetEventInfo(after[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                               NULL);
        if (state < 0)
            return CL_OUT_OF_RESOURCES;
    }
    char name[64] = "";
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    const int is_store = strcmp(name, "store") == 0;
    if (is_store && ++launches == number("FAULT")) {
        driver->clFinish(queue);
        has_faulted = 1;
    }
    if (has_faulted)
        return driver->clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
    events += event != NULL;
    const cl_int status = driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                         local, count, after, event);
    /* It is kept, so that no later event has its address. */
    if (is_store && event && launches == number("LONG"))
        driver->clRetainEvent(long_launch = *event);
    return status;
}

static void tell(void) {
    printf("%d events\n", events);
}

static void fill(cl_icd_dispatch* table) {
    table->clGetDeviceInfo = device_info;
    table->clGetProgramInfo = program_info;
    table->clGetEventProfilingInfo = profiling_info;
    table->clGetEventInfo = event_info;
    table->clEnqueueNDRangeKernel = launch;
    atexit(tell);
}
