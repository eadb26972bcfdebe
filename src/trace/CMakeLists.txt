set(left_out trace_without_layer.cpp)
if(NOT TARGET layer)
    set(left_out trace.cpp environment.cpp)
endif()
# Of the layer it has only the messages.
clfilter_library(trace USES verify LINKS tomlplusplus::tomlplusplus WITHOUT ${left_out})
file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_source_files_properties(environment.cpp PROPERTIES COMPILE_DEFINITIONS
    "CLFILTER_LIBRARIES=\"${libraries}\";CLFILTER_ARCHITECTURE=\"${CMAKE_LIBRARY_ARCHITECTURE}\"")
