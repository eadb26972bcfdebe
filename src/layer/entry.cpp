#include "base/os/descriptor.hpp"
#include "layer/calls.hpp"
#include "layer/link.hpp"

#include <algorithm>

// What a loader calls, by the cl_loader_layers extension.

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
    const clfilter::layer::Question question{param_value_size, param_value, param_value_size_ret};
    return param_name == CL_LAYER_API_VERSION
               ? question.answer(cl_layer_api_version{CL_LAYER_API_VERSION_100})
               : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
    using namespace clfilter;
    using namespace clfilter::layer;
    static cl_icd_dispatch table;
    // A process may have two loaders, and the layer can serve only one.
    if (next.clGetPlatformIDs)
        return CL_INVALID_OPERATION;
    if (!open_link()) {
        const std::string line =
            fmt::format("clfilter: warning: a process is not traced, since it cannot reach "
                        "clfilter trace: {}\n",
                        system_cause());
        std::ignore = write_fully(standard_error, line.data(), line.size());
        return CL_INVALID_OPERATION;
    }
    *num_entries_ret = std::min<cl_uint>(num_entries, sizeof table / sizeof(void*));
    std::memcpy(&next, target_dispatch, *num_entries_ret * sizeof(void*));
    table = next;
    for (const auto replace :
         {replace_memory_calls, replace_transfer_calls, replace_program_calls, replace_kernel_calls,
          replace_queue_calls, replace_callback_calls, replace_launch_calls})
        replace(table);
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
