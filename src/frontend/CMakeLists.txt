clfilter_library(frontend USES verify)
target_link_libraries(clfilter_frontend PUBLIC nlohmann_json::nlohmann_json)
# No pixel passes through here, and optimizing the JSON library would slow the build.
target_compile_options(clfilter_frontend PRIVATE $<$<CONFIG:Release>:-O1>)
