/* Two kernels in turn, ROUNDS times: repeated ROUNDS FAULT [HABIT]. Only a number that they get
   changes, so the fault comes out of launches that look like all before them. It is in the fifth
   round from the end. */
#include "host.h"

#include <unistd.h>

enum { COUNT = 1001 };

static const char* const source =
    "kernel void add(global float* a, global float* b) { a[get_global_id(0)] += b[0]; }\n"
    "kernel void store(global float* a, volatile global float* b, long at, int spins) {\n"
    "    if (get_global_id(0) > 0) return;\n"
    "    b[at] = 1;\n"
    "    while (spins && b[0] == 1) {}\n"
    "}";

static int is(const char* word, const char* other) {
    return strcmp(word, other) == 0;
}

static void CL_CALLBACK ignore(cl_event event, cl_int status, void* data) {
    (void)event, (void)status, (void)data;
}

static cl_event launch(cl_kernel kernel, cl_mem a, cl_mem b) {
    const size_t items = COUNT;
    cl_event done = NULL;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), (void*)&a);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), (void*)&b);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &done);
    return done;
}

/* What a sound program may do between its launches. */
static void follow(const char* habit, cl_mem a, cl_mem* b, float* numbers, cl_event last) {
    if (is(habit, "buffers")) {
        clReleaseMemObject(*b);
        *b = buffer_of(numbers, COUNT);
    } else if (is(habit, "maps")) {
        float* mapped = clEnqueueMapBuffer(queue, a, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                           COUNT * sizeof(float), 0, NULL, NULL, NULL);
        mapped[COUNT - 1] += 2;
        clEnqueueUnmapMemObject(queue, a, mapped, 0, NULL, NULL);
    } else if (is(habit, "callbacks")) {
        clSetEventCallback(last, CL_COMPLETE, ignore, NULL);
    } else if (is(habit, "queues")) {
        static cl_command_queue other;
        cl_command_queue idle = other ? other : clCreateCommandQueue(context, device, 0, NULL);
        clFlush(other = queue);
        clEnqueueBarrierWithWaitList(queue = idle, 1, &last, NULL);
    }
}

int main(int count, char** words) {
    const int rounds = atoi(words[1]);
    const char* fault = words[2];
    const char* habit = count > 3 ? words[3] : "";
    open_device();
    cl_kernel add = build(source, 0, "add");
    cl_kernel store = build(source, 0, "store");
    float* numbers = counting(COUNT);
    cl_mem a = buffer_of(numbers, COUNT);
    cl_mem b = buffer_of(numbers, COUNT);
    cl_event last = NULL;
    for (int round = 1; round <= rounds; ++round) {
        const char* now = round == rounds - 4 ? fault : "";
        const cl_long at = is(now, "past")     ? COUNT + 9
                           : is(now, "before") ? -3
                           : is(now, "far")    ? (cl_long)1 << 44
                                               : 0;
        const cl_int spins = is(now, "hang") || is(now, "abort") || is(now, "segfault");
        clSetKernelArg(store, 2, sizeof at, &at);
        clSetKernelArg(store, 3, sizeof spins, &spins);
        clReleaseEvent(launch(store, a, b));
        last = launch(add, a, b);
        if (is(now, "abort"))
            abort();
        if (is(now, "segfault"))
            *(volatile int*)(size_t)at = 1;
        follow(habit, a, &b, numbers, last);
    }
    if (is(habit, "returns"))
        return 0;
    if (is(habit, "vanishes")) {
        clWaitForEvents(1, &last);
        _exit(0);
    }
    print_sum(a, COUNT);
    return 0;
}
