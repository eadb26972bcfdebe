# Compiler options for CLFILTER_SANITIZE. Any report ends the program.
if(CLFILTER_SANITIZE MATCHES "^(address|fuzz)$")
    set(sanitizers address,undefined,float-cast-overflow)
    string(COMPARE EQUAL "${CMAKE_CXX_COMPILER_ID}" Clang CLFILTER_FUZZERS)
    if(CLFILTER_SANITIZE STREQUAL "fuzz")
        add_compile_options(-O1 -fsanitize=fuzzer-no-link)
    endif()
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(CLFILTER_SANITIZE STREQUAL "thread")
    set(sanitizers thread)
else()
    message(FATAL_ERROR "CLFILTER_SANITIZE must be address, fuzz or thread, not ${CLFILTER_SANITIZE}")
endif()
add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
add_link_options(-fsanitize=${sanitizers})

# These builds are little optimized, so most of their time would go to parsing the same headers.
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/headers.cpp" CONTENT "")
add_library(common_headers OBJECT "${PROJECT_BINARY_DIR}/headers.cpp")
target_link_libraries(common_headers PRIVATE fmt::fmt Threads::Threads)
target_precompile_headers(common_headers PRIVATE
    <algorithm> <any> <cmath> <condition_variable> <filesystem> <functional> <map> <memory> <mutex>
    <optional> <set> <span> <string> <thread> <variant> <vector> <fmt/core.h>)
