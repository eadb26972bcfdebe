find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

clfilter_library(codec USES image SOURCES formats.cpp input_file.cpp stb.cpp stb_implementation.cpp)
target_include_directories(clfilter_codec SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
set_source_files_properties(stb_implementation.cpp PROPERTIES COMPILE_OPTIONS -w)

if(CLFILTER_STB_ONLY)
    target_compile_definitions(clfilter_codec PRIVATE CLFILTER_STB_ONLY)
else()
    find_package(JPEG REQUIRED)
    find_package(PNG REQUIRED)
    target_sources(clfilter_codec PRIVATE jpeg.cpp png.cpp)
    target_link_libraries(clfilter_codec PRIVATE JPEG::JPEG PNG::PNG)
endif()
