find_package(OpenCL REQUIRED)
find_path(OPENCL_HPP_INCLUDE_DIR CL/opencl.hpp REQUIRED)

clfilter_library(opencl USES source LINKS OpenCL::OpenCL SOURCES
    api.cpp buffer.cpp context.cpp device_choice.cpp program.cpp program_cache.cpp queue.cpp
    quirks.cpp)
target_include_directories(clfilter_opencl SYSTEM PRIVATE "${OPENCL_HPP_INCLUDE_DIR}")
