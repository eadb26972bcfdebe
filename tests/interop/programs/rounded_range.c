/* rounded_range COUNT...: a launch for each, in whole work-groups, of a kernel with no guard. */
#include "host.h"

int main(int argc, char** argv) {
    open_device();
    cl_kernel kernel = build("kernel void twice(global const float* in, global float* out) {\n"
                             "    int i = get_global_id(0);\n"
                             "    out[i] = 2 * in[i];\n"
                             "}\n",
                             0, "twice");
    for (int i = 1; i < argc; ++i) {
        const size_t count = atoi(argv[i]);
        const size_t group = 64;
        const size_t range = (count + group - 1) / group * group;
        cl_mem in = buffer_of(counting(count), count);
        cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, count * sizeof(float), NULL, NULL);
        clSetKernelArg(kernel, 0, sizeof in, &in);
        clSetKernelArg(kernel, 1, sizeof out, &out);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &range, &group, 0, NULL, NULL);
        print_sum(out, count);
    }
    return 0;
}
