/* It launches, or with an argument reads, under a lock that the callback of an earlier command
 * takes too. */
#include "host.h"

#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int is_called;

static void CL_CALLBACK take_lock(cl_event event, cl_int status, void* data) {
    is_called = 1;
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
}

int main(int count, char** words) {
    open_device();
    cl_kernel kernel = build("kernel void twice(global float* a) { a[0] *= 2; }", 0, "twice");
    cl_mem data = buffer_of(counting(1), 1);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event earlier;
    const size_t one = 1;
    clSetKernelArg(kernel, 0, sizeof data, &data);
    pthread_mutex_lock(&lock);
    if (count > 1)
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 1, &gate, &earlier);
    else
        clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, sizeof(float), counting(1), 1, &gate,
                             &earlier);
    clSetEventCallback(earlier, CL_COMPLETE, take_lock, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    if (count > 1) {
        while (!is_called)
            usleep(1000);
        clEnqueueReadBuffer(clCreateCommandQueue(context, device, 0, NULL), data, CL_TRUE, 0,
                            sizeof(float), counting(1), 1, &earlier, NULL);
    } else {
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    }
    pthread_mutex_unlock(&lock);
    print_sum(data, 1);
    return 0;
}
