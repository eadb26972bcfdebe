/* It launches under a lock that the callback of an earlier command takes too. */
#include "host.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void CL_CALLBACK written(cl_event event, cl_int status, void* data) {
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
}

int main(void) {
    open_device();
    cl_kernel kernel = build("kernel void twice(global float* a) { a[0] *= 2; }", 0, "twice");
    cl_mem data = buffer_of(counting(1), 1);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event write;
    const size_t one = 1;
    clSetKernelArg(kernel, 0, sizeof data, &data);
    pthread_mutex_lock(&lock);
    clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, sizeof(float), counting(1), 1, &gate, &write);
    clSetEventCallback(write, CL_COMPLETE, written, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    pthread_mutex_unlock(&lock);
    print_sum(data, 1);
    return 0;
}
