/* It prints all that it can learn of its objects, which guard bands must not change. */
#include "host.h"

enum { count = 2048, bytes = count * sizeof(float) };

static void describe(cl_mem memory, cl_mem parent) {
    cl_mem_flags flags = 0;
    size_t size = 0, offset = 0;
    void* host = NULL;
    cl_mem associated = NULL;
    cl_uint references = 0;
    clGetMemObjectInfo(memory, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL);
    clGetMemObjectInfo(memory, CL_MEM_OFFSET, sizeof offset, &offset, NULL);
    clGetMemObjectInfo(memory, CL_MEM_HOST_PTR, sizeof host, &host, NULL);
    clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof associated, &associated, NULL);
    clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof references, &references, NULL);
    printf("flags %lu, %zu bytes from %zu, host %d, parent %d, references %u\n",
           (unsigned long)flags, size, offset, host != NULL, associated == parent, references);
}

static void CL_CALLBACK destroyed(cl_mem memory, void* name) {
    printf("%s is gone\n", (const char*)name);
}

static void twice(cl_kernel kernel, cl_mem data, size_t items) {
    cl_event event;
    cl_ulong time;
    clSetKernelArg(kernel, 0, sizeof data, &data);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &event);
    clWaitForEvents(1, &event);
    printf("profiling %d\n",
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
    clReleaseEvent(event);
}

int main(void) {
    open_device();
    cl_kernel kernel =
        build("/* ×2 */ kernel void twice(global float* data) { data[get_global_id(0)] *= 2; }", 0,
              "twice");
    char text[200];
    cl_program program;
    cl_command_queue_properties properties;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL);
    puts(text);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof text, text, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    printf("options '%s', properties %lu\n", text, (unsigned long)properties);

    const cl_mem_flags kinds[] = {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                  CL_MEM_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR | CL_MEM_HOST_NO_ACCESS,
                                  CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR};
    const cl_buffer_region region = {4096, 1024};
    for (int i = 0; i < 4; ++i) {
        cl_mem whole =
            clCreateBuffer(context, kinds[i], bytes, i % 2 ? counting(count) : NULL, NULL);
        describe(whole, NULL);
        cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
        describe(part, whole);
        describe(whole, NULL);
        clSetMemObjectDestructorCallback(whole, destroyed, "the whole");
        clSetMemObjectDestructorCallback(part, destroyed, "the part");
        clReleaseMemObject(whole);
        puts("released");
        clReleaseMemObject(part);
    }

    cl_mem a = buffer_of(counting(count), count);
    cl_mem b = buffer_of(calloc(count, sizeof(float)), count);
    twice(kernel, clCreateSubBuffer(a, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL), 256);
    print_sum(a, count);
    float* mapped = clEnqueueMapBuffer(queue, a, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 16, 64, 0,
                                       NULL, NULL, NULL);
    mapped[0] += 1000 * mapped[1];
    clEnqueueUnmapMemObject(queue, a, mapped, 0, NULL, NULL);
    twice(kernel, a, count);
    print_sum(a, count);

    const float seven = 7;
    const size_t origin[] = {0, 0, 0}, inside[] = {8, 3, 0}, rectangle[] = {32, 5, 1},
                 pixels[] = {16, 8, 1};
    float* numbers = counting(count);
    clEnqueueFillBuffer(queue, b, &seven, sizeof seven, 64, 128, 0, NULL, NULL);
    print_sum(b, count);
    clEnqueueCopyBuffer(queue, a, b, 400, 800, 1200, 0, NULL, NULL);
    print_sum(b, count);
    clEnqueueCopyBufferRect(queue, a, b, inside, origin, rectangle, 64, 0, 128, 0, 0, NULL, NULL);
    print_sum(b, count);
    clEnqueueWriteBufferRect(queue, b, CL_TRUE, inside, origin, rectangle, 512, 0, 64, 0, numbers,
                             0, NULL, NULL);
    print_sum(b, count);
    clEnqueueReadBufferRect(queue, a, CL_TRUE, inside, origin, rectangle, 256, 0, 0, 0, numbers, 0,
                            NULL, NULL);
    print_sum(buffer_of(numbers, count), count);

    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 16, 8};
    cl_mem image = clCreateImage(context, 0, &format, &shape, NULL, NULL);
    clEnqueueCopyBufferToImage(queue, a, image, 160, origin, pixels, 0, NULL, NULL);
    clEnqueueCopyImageToBuffer(queue, image, b, origin, pixels, 3200, 0, NULL, NULL);
    print_sum(b, count);

    cl_image_desc line = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 64, .buffer = a};
    const size_t some[] = {64, 1, 1};
    cl_mem view = clCreateImage(context, 0, &format, &line, NULL, NULL);
    clEnqueueReadImage(queue, view, CL_TRUE, origin, some, 0, 0, numbers, 0, NULL, NULL);
    print_sum(buffer_of(numbers, count), count);
    return 0;
}
