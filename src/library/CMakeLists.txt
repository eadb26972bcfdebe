clfilter_library(library USES frontend WITHOUT interface.cpp examples/edges.cpp)
target_include_directories(clfilter_library PUBLIC include)
file(RELATIVE_PATH programs "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
set_source_files_properties(runtimes.cpp PROPERTIES COMPILE_DEFINITIONS "CLFILTER_PROGRAMS=\"${programs}\"")

add_library(libclfilter SHARED interface.cpp)
add_library(clfilter::clfilter ALIAS libclfilter)
target_compile_definitions(libclfilter PRIVATE "CLFILTER_VERSION=\"${PROJECT_VERSION}\"")
target_include_directories(libclfilter INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                                 "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(libclfilter PRIVATE clfilter_library)
target_link_options(libclfilter PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(libclfilter PROPERTIES
    OUTPUT_NAME clfilter EXPORT_NAME clfilter SOVERSION 1 CXX_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(WIN32)
    set_target_properties(libclfilter PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib
                                                 RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
else()
    # It is never unloaded, since drivers keep threads and its runtimes keep the drivers.
    target_link_options(libclfilter PRIVATE "LINKER:-z,nodelete")
endif()
add_dependencies(libclfilter clfilter) # Its workers are that program.
