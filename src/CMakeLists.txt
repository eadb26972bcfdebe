# clfilter_library(NAME [USES folders...] [LINKS libraries...] [SOURCES files...] [WITHOUT files...])
# The .cpp files below one folder of src/, with SOURCES and less WITHOUT, as the target
# clfilter_NAME. USES lists the folders that it may include.
function(clfilter_library name)
    cmake_parse_arguments(ARG "" "" "USES;LINKS;SOURCES;WITHOUT" ${ARGN})
    file(GLOB_RECURSE sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cpp)
    list(REMOVE_ITEM sources "" ${ARG_WITHOUT})
    list(TRANSFORM ARG_USES PREPEND clfilter_)
    add_library(clfilter_${name} STATIC ${sources} ${ARG_SOURCES})
    target_include_directories(clfilter_${name} PUBLIC "${PROJECT_SOURCE_DIR}/src")
    target_link_libraries(clfilter_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_LINKS})
    # Unoptimized, the loops over pixels in these would take most of the sanitized tests' time.
    if(CLFILTER_SANITIZE STREQUAL "address" AND name MATCHES "^(image|user_kernel|verify)$")
        target_compile_options(clfilter_${name} PRIVATE -O1)
    endif()
    unite_folders(clfilter_${name})
endfunction()

foreach(folder base image codec source opencl graph filters device_codec engine user_kernel batch runtime verify
               layer trace frontend cli library)
    add_subdirectory(${folder})
endforeach()
