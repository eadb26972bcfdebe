find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

clfilter_library(base)
target_include_directories(clfilter_base SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_link_libraries(clfilter_base PUBLIC fmt::fmt Threads::Threads)
