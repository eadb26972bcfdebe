#pragma once

// The OpenCL bindings, for this folder's .cpp files only. Its other headers hold what they wrap
// through the declarations in handles.hpp.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include "base/error.hpp"
#include "base/os/launch_watch.hpp"
#include "opencl/status_name.hpp"

#include <string>
#include <string_view>

namespace clfilter {

/// Throws the Error for a call that failed. Lack of memory is a file Error whatever `fault` is,
/// since a smaller image may still fit.
[[noreturn]] void fail_call(const cl::Error& error, Fault fault, std::string_view action);

/// The boundary where OpenCL's errors become ours. `action` completes "cannot ...".
template <typename Calls>
auto checked(Fault fault, std::string_view action, Calls calls) {
    try {
        return calls();
    } catch (const cl::Error& error) {
        fail_call(error, fault, action);
    }
}

} // namespace clfilter
