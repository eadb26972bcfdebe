/* What every small layer has. It defines `fill`, which puts its own functions into the table. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

static const cl_icd_dispatch* driver;

static void fill(cl_icd_dispatch* table);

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
    static cl_icd_dispatch table;
    driver = target_dispatch;
    fill(&table);
    *num_entries_ret = num_entries;
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
