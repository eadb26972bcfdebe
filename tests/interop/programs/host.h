/* What every small host program begins with. As beginners do, they look at few error codes. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

/* On the first platform, or on the one that PLATFORM counts from 0. */
static void open_device(void) {
    cl_platform_id platforms[8];
    const char* wish = getenv("PLATFORM");
    clGetPlatformIDs(8, platforms, NULL);
    clGetDeviceIDs(platforms[wish ? atoi(wish) : 0], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
}

/* A length of 0 stands for all of it. */
static cl_kernel build(const char* source, size_t length, const char* name) {
    cl_program program = clCreateProgramWithSource(context, 1, &source, &length, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    return clCreateKernel(program, name, NULL);
}

/* Floats that count from 1. */
static float* counting(size_t count) {
    float* numbers = malloc(count * sizeof(float));
    for (size_t i = 0; i < count; ++i)
        numbers[i] = (float)(i + 1);
    return numbers;
}

static cl_mem buffer_of(float* numbers, size_t count) {
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(float), numbers, NULL);
}

static void print_sum(cl_mem buffer, size_t count) {
    float* numbers = calloc(count, sizeof(float));
    double sum = 0;
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof(float), numbers, 0, NULL, NULL);
    for (size_t i = 0; i < count; ++i)
        sum += numbers[i];
    printf("%.0f\n", sum);
}
