find_path(OPENCL_HPP_INCLUDE_DIR CL/opencl.hpp REQUIRED)

clfilter_library(opencl USES base LINKS OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_include_directories(clfilter_opencl SYSTEM PRIVATE "${OPENCL_HPP_INCLUDE_DIR}")
