# Finds the libraries. windows/dependencies.cmake gives the same targets and variables.

foreach(package Threads fmt CLI11 nlohmann_json tomlplusplus pugixml OpenCL Iconv PkgConfig)
    find_package(${package} REQUIRED)
endforeach()
pkg_check_modules(LCMS REQUIRED IMPORTED_TARGET lcms2)
# Pango and libheif are loaded on first use, so only their headers are needed.
pkg_check_modules(PANGO pangocairo)

if(NOT CLFILTER_STB_ONLY)
    pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
    pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)
    pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET libwebp libwebpdemux libwebpmux)
    if(CLFILTER_HEIF)
        pkg_check_modules(HEIF libheif>=1.15 aom>=3.1)
    endif()
endif()
