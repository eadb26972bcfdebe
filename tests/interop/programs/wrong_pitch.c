/* wrong_pitch KERNEL WIDTH HEIGHT PITCH */
#include "host.h"

static const char* source =
    "#define PIXEL int x = get_global_id(0), y = get_global_id(1); if (x >= width || y >= height) "
    "return\n"
    "#define PICTURES global const float* in, global float* out, int width, int height\n"
    "kernel void both(PICTURES, int pitch) { PIXEL; out[y * pitch + x] = 2 * in[y * pitch + x]; }\n"
    "kernel void reads(PICTURES, int pitch) { PIXEL; out[y * width + x] = 2 * in[y * pitch + x]; "
    "}\n"
    "kernel void own(PICTURES, int unused) { PIXEL; out[y * height + x] = 2 * in[y * height + x]; "
    "}\n"
    "kernel void transpose(PICTURES, int pitch) { PIXEL; out[x * height + y] = in[y * pitch + x]; "
    "}\n";

int main(int argc, char** argv) {
    const cl_int numbers[] = {atoi(argv[2]), atoi(argv[3]), atoi(argv[4])};
    const size_t count = (size_t)numbers[0] * numbers[1];
    const size_t range[] = {(numbers[0] + 7) / 8 * 8, (numbers[1] + 7) / 8 * 8};
    open_device();
    cl_kernel kernel = build(source, 0, argv[1]);
    cl_mem in = buffer_of(counting(count), count);
    cl_mem out = buffer_of(calloc(count, sizeof(float)), count);
    clSetKernelArg(kernel, 0, sizeof in, &in);
    clSetKernelArg(kernel, 1, sizeof out, &out);
    for (int i = 0; i < 3; ++i)
        clSetKernelArg(kernel, 2 + i, sizeof(cl_int), &numbers[i]);
    clEnqueueNDRangeKernel(queue, kernel, 2, NULL, range, NULL, 0, NULL, NULL);
    print_sum(out, count);
    return 0;
}
