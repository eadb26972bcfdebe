find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

clfilter_library(base)
target_include_directories(clfilter_base SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}" "${UTFCPP_INCLUDE_DIR}")
target_link_libraries(clfilter_base PUBLIC fmt::fmt Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
