/* A layer that makes the driver below it forget where a sub-buffer begins, in a copy to an image.
 */
#include "layer.h"

static cl_int copy_to_image(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                            const size_t* origin, const size_t* region, cl_uint count,
                            const cl_event* after, cl_event* event) {
    cl_mem parent = NULL;
    driver->clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), (void*)&parent,
                               NULL);
    return driver->clEnqueueCopyBufferToImage(queue, parent ? parent : buffer, image, offset,
                                              origin, region, count, after, event);
}

static void fill(cl_icd_dispatch* table) {
    table->clEnqueueCopyBufferToImage = copy_to_image;
}
