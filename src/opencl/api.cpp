#include "opencl/api.hpp"

#include "base/os/limits.hpp"

namespace clfilter {

void fail_call(const cl::Error& error, Fault fault, std::string_view action) {
    LaunchWatch::let_launch_end();
    std::string remedy;
    if (error.err() == CL_OUT_OF_HOST_MEMORY)
        remedy = "; " + cause_of(std::bad_alloc());
    else if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        remedy = "; the device has too little free memory for this image";
    throw Error(remedy.empty() || fault == Fault::device ? fault : Fault::file,
                "cannot {}: {} gave {}{}", action, error.what(), status_name(error.err()), remedy);
}

} // namespace clfilter
