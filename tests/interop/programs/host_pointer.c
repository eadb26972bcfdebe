/* host_pointer HOW: the ways to give a kernel something other than its buffer. */
#include "host.h"

int main(int argc, char** argv) {
    open_device();
    cl_kernel kernel =
        build("kernel void twice(global float* data) { data[get_global_id(0)] *= 2; }", 0, "twice");
    size_t count = 10;
    float* numbers = counting(count);
    cl_mem data = buffer_of(numbers, count);
    if (strcmp(argv[1], "pointer") == 0)
        clSetKernelArg(kernel, 0, sizeof numbers, &numbers);
    else if (strcmp(argv[1], "array") == 0)
        clSetKernelArg(kernel, 0, count * sizeof(float), numbers);
    else if (strcmp(argv[1], "content") == 0)
        clSetKernelArg(kernel, 0, sizeof data, numbers);
    else if (strcmp(argv[1], "handle") == 0)
        clSetKernelArg(kernel, 0, sizeof data, data);
    else if (strcmp(argv[1], "null") == 0)
        clSetKernelArg(kernel, 0, sizeof data, NULL);
    else
        clSetKernelArg(kernel, 0, sizeof data, &data);
    if (strcmp(argv[1], "released") == 0)
        clReleaseMemObject(data);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
    print_sum(strcmp(argv[1], "read") == 0 ? (cl_mem)numbers : data, count);
    return 0;
}
