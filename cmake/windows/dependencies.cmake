# The libraries in CLFILTER_PREFIX, under the names that ../dependencies.cmake gives them.

include_directories(SYSTEM "${CLFILTER_PREFIX}/include")
add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX)
# MinGW's GCC 12 lets a caller rely on the registers that its own copy of a template spares, although
# the linker may keep another file's copy. fmt then prints wrong digits.
add_compile_options(-fno-ipa-ra -Wa,-mbig-obj)
# The compiler's own libraries go into each file, and a thread gets the stack that it has on Linux.
add_link_options(-static -Wl,--stack,8388608,--gc-sections)
find_package(Threads REQUIRED)

# prefix_library(TARGET [FILES below lib/...] [DEFINES ...])
function(prefix_library target)
    cmake_parse_arguments(ARG "" "" "FILES;DEFINES" ${ARGN})
    list(TRANSFORM ARG_FILES PREPEND "${CLFILTER_PREFIX}/lib/")
    add_library(${target} INTERFACE IMPORTED)
    target_link_libraries(${target} INTERFACE ${ARG_FILES})
    target_compile_definitions(${target} INTERFACE ${ARG_DEFINES})
endfunction()

prefix_library(fmt::fmt FILES libfmt.a)
prefix_library(CLI11::CLI11)
prefix_library(nlohmann_json::nlohmann_json)
prefix_library(tomlplusplus::tomlplusplus DEFINES TOML_ENABLE_WINDOWS_COMPAT=0)
prefix_library(pugixml::pugixml FILES libpugixml.a)
prefix_library(OpenCL::OpenCL FILES libOpenCL.a)
prefix_library(Iconv::Iconv FILES iconv.lib)
prefix_library(PkgConfig::LCMS FILES lcms2.lib)
prefix_library(PkgConfig::ISAL FILES libisal.a)
prefix_library(PkgConfig::DEFLATE FILES deflate.lib)
prefix_library(PkgConfig::WEBP FILES libwebp.lib libwebpdemux.lib libwebpmux.lib)

# The build runs a program of its own, which finds the DLLs there.
set(CMAKE_CROSSCOMPILING_EMULATOR "${CMAKE_COMMAND}" -E env "WINEPATH=${CLFILTER_PREFIX}/bin" wine)
