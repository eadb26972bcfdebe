find_package(Iconv REQUIRED)

clfilter_library(source USES base LINKS Iconv::Iconv SOURCES
    build_log.cpp characters.cpp decode.cpp directive.cpp legacy_encoding.cpp program_text.cpp
    sanitize.cpp source_file.cpp)
