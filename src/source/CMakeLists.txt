find_package(Iconv REQUIRED)

clfilter_library(source USES base LINKS Iconv::Iconv)
