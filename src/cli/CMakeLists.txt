find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)

clfilter_library(cli USES batch verify LINKS CLI11::CLI11 nlohmann_json::nlohmann_json SOURCES
    arguments.cpp console.cpp dispatch.cpp json.cpp option.cpp shared_options.cpp ${commands})
set_source_files_properties(dispatch.cpp PROPERTIES
    COMPILE_DEFINITIONS "CLFILTER_VERSION=\"${PROJECT_VERSION}\"")

add_executable(clfilter main.cpp)
target_link_libraries(clfilter PRIVATE clfilter_cli)
set_target_properties(clfilter PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
