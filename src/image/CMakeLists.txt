find_package(PkgConfig REQUIRED)
pkg_check_modules(LCMS REQUIRED IMPORTED_TARGET GLOBAL lcms2)
clfilter_library(image USES base LINKS PkgConfig::LCMS
    WITHOUT lettering.cpp lettering_without_pango.cpp)

# Pango is loaded on first use, so only its headers are needed here.
pkg_check_modules(PANGO pangocairo)
if(PANGO_FOUND)
    add_library(lettering OBJECT lettering.cpp)
    target_include_directories(lettering SYSTEM PRIVATE ${PANGO_INCLUDE_DIRS})
else()
    add_library(lettering OBJECT lettering_without_pango.cpp)
endif()
target_link_libraries(lettering PRIVATE clfilter_base)
target_link_libraries(clfilter_image PRIVATE lettering)
