#pragma once

// It is inline, for the layer, which must not link the loader. Its includer chooses OpenCL's
// version.

#include "opencl/quirks.hpp"
#include "opencl/signature.hpp"

#include <CL/cl.h>

namespace clfilter {

/// From the answers of clGetKernelArgInfo.
inline ParameterInfo parameter_info(const std::string& name, const std::string& type,
                                    cl_kernel_arg_address_qualifier address,
                                    cl_kernel_arg_access_qualifier access,
                                    cl_kernel_arg_type_qualifier qualifiers) {
    const AddressSpace space = address == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? AddressSpace::global
                               : address == CL_KERNEL_ARG_ADDRESS_CONSTANT ? AddressSpace::constant
                               : address == CL_KERNEL_ARG_ADDRESS_LOCAL
                                   ? AddressSpace::local
                                   : AddressSpace::private_value;
    return {as_written(name), type, space,
            access == CL_KERNEL_ARG_ACCESS_READ_ONLY || space == AddressSpace::constant ||
                (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0,
            access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY};
}

} // namespace clfilter
