#pragma once

// The OpenCL bindings, for this folder's .cpp files only. Its other headers hold what they wrap
// through the declarations in handles.hpp.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include "base/error.hpp"
#include "opencl/launch_watch.hpp"

#include <string>
#include <string_view>

namespace clfilter {

/// Such as "CL_OUT_OF_RESOURCES".
std::string status_name(cl_int status);

/// The boundary where OpenCL's errors become ours. `action` completes "cannot ...".
template <typename Calls>
auto checked(Fault fault, std::string_view action, Calls calls) {
    try {
        return calls();
    } catch (const cl::Error& error) {
        LaunchWatch::let_launch_end();
        throw Error(fault, "cannot {}: {} gave {}", action, error.what(), status_name(error.err()));
    }
}

} // namespace clfilter
