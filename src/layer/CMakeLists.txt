if(WIN32)
    return()
endif()

# It lives in other people's programs, so it links no loader, and of the other folders only what it uses.
clfilter_library(layer USES source WITHOUT entry.cpp SOURCES ../user_kernel/infer/names.cpp)
target_include_directories(clfilter_layer SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})

add_library(layer MODULE entry.cpp)
target_link_libraries(layer PRIVATE clfilter_layer)
target_link_options(layer PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                                  "LINKER:-z,nodelete")
set_target_properties(layer PROPERTIES OUTPUT_NAME clfilter-layer CXX_VISIBILITY_PRESET default
                                       LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
