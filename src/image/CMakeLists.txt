clfilter_library(image USES base LINKS PkgConfig::LCMS
    WITHOUT lettering.cpp lettering_without_pango.cpp)

if(PANGO_FOUND)
    add_library(lettering OBJECT lettering.cpp)
    target_include_directories(lettering SYSTEM PRIVATE ${PANGO_INCLUDE_DIRS})
else()
    add_library(lettering OBJECT lettering_without_pango.cpp)
endif()
target_link_libraries(lettering PRIVATE clfilter_base)
target_link_libraries(clfilter_image PRIVATE lettering)
