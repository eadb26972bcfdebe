file(GLOB pages RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS pages/*.cpp)
clfilter_library(cli USES frontend trace WITHOUT main.cpp ${pages} LINKS CLI11::CLI11)
# No pixel passes through here, and optimizing the JSON and argument libraries would slow the build.
target_compile_options(clfilter_cli PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(dispatch.cpp PROPERTIES
    COMPILE_DEFINITIONS "CLFILTER_VERSION=\"${PROJECT_VERSION}\"")

add_executable(clfilter main.cpp)
target_link_libraries(clfilter PRIVATE clfilter_cli)
if(TARGET layer)
    add_dependencies(clfilter layer)
endif()
set_target_properties(clfilter PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_subdirectory(pages)
