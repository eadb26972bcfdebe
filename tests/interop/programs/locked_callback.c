/* It works under a lock that one of its functions takes too when the driver calls it:
   locked_callback HABIT. Untraced, none of its calls waits for that function. */
#include "host.h"

#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int begun;
static _Atomic int ended;

static void take_lock(void* word) {
    ++begun;
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
    if (word)
        puts(word);
    ++ended;
}

static void take_lock_natively(void* unused) {
    (void)unused;
    take_lock(NULL);
}

static void CL_CALLBACK after_event(cl_event event, cl_int status, void* word) {
    (void)event, (void)status;
    take_lock(word);
}

static void CL_CALLBACK after_buffer(cl_mem buffer, void* word) {
    (void)buffer;
    take_lock(word);
}

static cl_event launch(cl_command_queue in, cl_kernel kernel, cl_mem data, cl_event after) {
    const size_t one = 1;
    cl_event done = NULL;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), (void*)&data);
    clEnqueueNDRangeKernel(in, kernel, 1, NULL, &one, NULL, after ? 1 : 0, after ? &after : NULL,
                           &done);
    return done;
}

static void await_count(const _Atomic int* count, int least) {
    while (*count < least)
        usleep(1000);
}

/* The command that `gate` holds back ends, and its callback begins. */
static void open_gate(cl_event gate, cl_event command) {
    clSetEventCallback(command, CL_COMPLETE, after_event, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    await_count(&begun, 1);
}

int main(int count, char** words) {
    const char* habit = words[count - 1];
    open_device();
    cl_kernel twice = build("kernel void twice(global float* a) {"
                            "    for (volatile int i = 0; i < 1000000; ++i) {}"
                            "    a[0] *= 2; }",
                            0, "twice");
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem data = buffer_of(counting(1), 1);
    int calls = 1;
    pthread_mutex_lock(&lock);
    if (strstr(habit, "later")) {
        clSetEventCallback(launch(queue, twice, data, NULL), CL_COMPLETE, after_event, NULL);
    } else if (strstr(habit, "destructors")) {
        cl_mem spare = buffer_of(counting(1), 1);
        clSetMemObjectDestructorCallback(spare, after_buffer, "second");
        clSetMemObjectDestructorCallback(spare, after_buffer, "first");
        clReleaseEvent(launch(queue, twice, spare, NULL));
        clReleaseMemObject(spare);
        calls = 2;
    } else if (strstr(habit, "native")) {
        clEnqueueNativeKernel(queue, take_lock_natively, NULL, 0, 0, NULL, NULL, 0, NULL, NULL);
        launch(queue, twice, data, NULL);
    } else if (strstr(habit, "earlier")) {
        cl_event gate = clCreateUserEvent(context, NULL);
        cl_event written = NULL;
        clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, sizeof(float), counting(1), 1, &gate,
                             &written);
        clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL);
        open_gate(gate, written);
        launch(queue, twice, data, NULL);
    } else {
        cl_event gate = clCreateUserEvent(context, NULL);
        cl_event first = launch(queue, twice, data, gate);
        open_gate(gate, first);
        other = strstr(habit, "same") ? queue : other;
        if (strstr(habit, "launch"))
            launch(other, twice, data, NULL);
        clEnqueueReadBuffer(other, data, CL_TRUE, 0, sizeof(float), counting(1), 1, &first, NULL);
    }
    pthread_mutex_unlock(&lock);
    await_count(&ended, calls);
    print_sum(data, 1);
    return 0;
}
