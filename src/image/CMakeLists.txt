find_package(PkgConfig REQUIRED)
pkg_check_modules(LCMS REQUIRED IMPORTED_TARGET GLOBAL lcms2)
clfilter_library(image USES base LINKS PkgConfig::LCMS)
