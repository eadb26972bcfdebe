find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
file(GLOB tiff_codec RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS tiff/*.cpp)
set(library_codecs
    jpeg/band_decoder.cpp jpeg/band_encoder.cpp jpeg/compressor.cpp jpeg/jpeg.cpp jpeg/reader.cpp
    deflate/deflate.cpp deflate/piece_queue.cpp
    png/copier.cpp png/metadata_chunks.cpp png/plain_reader.cpp
    png/prediction.cpp png/reader.cpp png/reconstruction.cpp png/row_coder.cpp png/writer.cpp
    ${tiff_codec}
    gif/writer.cpp pdf/document.cpp pdf/picture_coders.cpp pdf/writer.cpp webp/reader.cpp webp/writer.cpp)
set(heif_codec heif/decoder.cpp heif/encoder.cpp heif/reader.cpp heif/writer.cpp)

clfilter_library(codec USES image LINKS pugixml::pugixml
    WITHOUT ${library_codecs} ${heif_codec} deflate/deflate_stb.cpp)
target_include_directories(clfilter_codec SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
set_source_files_properties(stb_implementation.cpp PROPERTIES COMPILE_OPTIONS -w)

# The other files get the same flags in both builds, so that ccache compiles them once.
set_source_files_properties(formats.cpp jpeg/trailer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CLFILTER_STB_ONLY)
    set_source_files_properties(formats.cpp jpeg/trailer.cpp PROPERTIES
        COMPILE_DEFINITIONS CLFILTER_STB_ONLY)
    target_sources(clfilter_codec PRIVATE deflate/deflate_stb.cpp)
else()
    find_package(JPEG REQUIRED)
    find_package(PNG REQUIRED)
    find_package(TIFF 4.5 REQUIRED)
    find_package(ZLIB REQUIRED)
    find_path(GIF_INCLUDE_DIR gif_lib.h REQUIRED)
    add_library(library_codecs OBJECT ${library_codecs})
    target_include_directories(library_codecs SYSTEM PRIVATE "${GIF_INCLUDE_DIR}")
    target_link_libraries(library_codecs PRIVATE clfilter_image pugixml::pugixml
        JPEG::JPEG PNG::PNG TIFF::TIFF ZLIB::ZLIB PkgConfig::ISAL PkgConfig::DEFLATE
        PkgConfig::WEBP)
    if(CLFILTER_HEIF AND HEIF_FOUND)
        target_sources(library_codecs PRIVATE ${heif_codec})
        target_include_directories(library_codecs SYSTEM PRIVATE ${HEIF_INCLUDE_DIRS})
        set_source_files_properties(formats.cpp PROPERTIES COMPILE_DEFINITIONS CLFILTER_HEIF)
    endif()
    unite_folders(library_codecs)
    target_link_libraries(clfilter_codec PRIVATE library_codecs)
endif()
