/* It makes one wrong call after another, prints their codes, and goes on. */
#include "host.h"

#define SHOW(call) printf("%d\n", call)

int main(void) {
    open_device();
    build("kernel void broken(global int* a) {\n    a[0] = b\n}\n", 0, "broken");
    cl_kernel kernel =
        build("kernel void scale(global float* data, float gain, int n, local float* spare) {}", 0,
              "scale");
    cl_program program;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    clCreateKernel(program, "scael", NULL);

    float* numbers = counting(200);
    cl_mem data = buffer_of(numbers, 100);
    const double wide = 2;
    const float gain = 2;
    const cl_int n = 100;
    const size_t range[] = {100, 30};
    const size_t group[] = {16, 10};
    SHOW(clSetKernelArg(kernel, 0, sizeof data, &data));
    SHOW(clSetKernelArg(kernel, 1, sizeof wide, &wide));
    SHOW(clSetKernelArg(kernel, 3, sizeof n, &n));
    SHOW(clSetKernelArg(kernel, 4, sizeof n, &n));
    SHOW(clSetKernelArg(kernel, 3, 64, NULL));
    SHOW(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, range, NULL, 0, NULL, NULL));
    SHOW(clSetKernelArg(kernel, 1, sizeof gain, &gain));
    SHOW(clSetKernelArg(kernel, 2, sizeof n, &n));
    SHOW(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, range, group, 0, NULL, NULL));
    SHOW(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, 404, numbers, 0, NULL, NULL));
    SHOW(clEnqueueWriteBuffer(queue, data, CL_TRUE, 400, 4, numbers, 0, NULL, NULL));
    SHOW(clEnqueueFillBuffer(queue, data, &gain, 4, 0, 800, 0, NULL, NULL));

    const size_t origin[] = {0, 0, 0};
    const size_t region[] = {20 * sizeof(float), 5, 1};
    SHOW(clEnqueueWriteBufferRect(queue, data, CL_TRUE, origin, origin, region, 0, 0,
                                  5 * sizeof(float), 0, numbers, 0, NULL, NULL));
    cl_int status = 0;
    clCreateBuffer(context, 0, 0, NULL, &status);
    SHOW(status);
    clCreateBuffer(context, 0, 4, numbers, &status);
    SHOW(status);
    return 7;
}
