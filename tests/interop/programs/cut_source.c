/* cut_source characters|bytes|pointer: how it measures a source with a Japanese comment. */
#include "host.h"

static const char* source = "// 二倍にする\n"
                            "kernel void twice(global float* data) {\n"
                            "    data[get_global_id(0)] *= 2;\n"
                            "}\n";

int main(int argc, char** argv) {
    size_t length = 0;
    for (const char* c = source; *c; ++c)
        length += strcmp(argv[1], "bytes") == 0 || (*c & 0xC0) != 0x80;
    if (strcmp(argv[1], "pointer") == 0)
        length = 6 * sizeof source;

    open_device();
    cl_kernel kernel = build(source, length, "twice");
    if (!kernel)
        return 1;
    size_t count = 10;
    cl_mem data = buffer_of(counting(count), count);
    clSetKernelArg(kernel, 0, sizeof data, &data);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
    print_sum(data, count);
    return 0;
}
