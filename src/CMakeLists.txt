# clfilter_library(NAME SOURCES files... [USES folders...] [LINKS libraries...])
# One folder of src/ as the target clfilter_NAME. USES lists the folders that it may include.
function(clfilter_library name)
    cmake_parse_arguments(ARG "" "" "SOURCES;USES;LINKS" ${ARGN})
    list(TRANSFORM ARG_USES PREPEND clfilter_)
    add_library(clfilter_${name} STATIC ${ARG_SOURCES})
    target_include_directories(clfilter_${name} PUBLIC "${PROJECT_SOURCE_DIR}/src")
    target_link_libraries(clfilter_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_LINKS})
endfunction()

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

foreach(folder base image codec source opencl filters engine binding batch verify cli)
    add_subdirectory(${folder})
endforeach()
