find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

clfilter_library(base SOURCES
    atomic_file.cpp descriptor.cpp hash.cpp numbers.cpp signals.cpp text.cpp utf8.cpp)
target_include_directories(clfilter_base SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_link_libraries(clfilter_base PUBLIC fmt::fmt Threads::Threads)
