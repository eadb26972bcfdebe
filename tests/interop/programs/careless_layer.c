/* A layer that makes the driver below it forget where a sub-buffer begins, in a copy to an image.
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

static const cl_icd_dispatch* driver;
static cl_icd_dispatch table;

static cl_int copy_to_image(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                            const size_t* origin, const size_t* region, cl_uint count,
                            const cl_event* after, cl_event* event) {
    cl_mem parent = NULL;
    driver->clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), (void*)&parent,
                               NULL);
    return driver->clEnqueueCopyBufferToImage(queue, parent ? parent : buffer, image, offset,
                                              origin, region, count, after, event);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
    (void)param_value_size, (void)param_value_size_ret;
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    *(cl_layer_api_version*)param_value = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
    driver = target_dispatch;
    table.clEnqueueCopyBufferToImage = copy_to_image;
    *num_entries_ret = num_entries;
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
