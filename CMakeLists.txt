cmake_minimum_required(VERSION 3.19)
project(clfilter VERSION 0.3.0 LANGUAGES CXX)

option(CLFILTER_STB_ONLY "Use stb for every format, and no codec library" OFF)
option(CLFILTER_HEIF "Read HEIC and AVIF, and write AVIF, if libheif is found" ON)
option(CLFILTER_WERROR "Treat compiler warnings as errors" OFF)
option(CLFILTER_TESTS "Build the tests" ON)
option(CLFILTER_UNITY "Compile each folder as one unit: faster in all, but slower after an edit" ON)
set(CLFILTER_SANITIZE "" CACHE STRING "address (with UBSan), fuzz (with coverage too) or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The same objects go into the program and into libclfilter.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
include(GNUInstallDirs)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

# Descriptors name only the fields that differ from their defaults, which -Wextra would flag.
add_compile_options(-Wall -Wextra -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
                    $<$<BOOL:${CLFILTER_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
    # GCC 12 sees an overlapping copy in every "text" + std::string.
    add_compile_options(-Wno-restrict)
endif()

if(CLFILTER_SANITIZE)
    include(cmake/sanitizers.cmake)
endif()

# The files of a folder must then not share a private name. Each filter of the catalog has the same
# few, so that folder is left out.
function(unite_folders target)
    if(CLFILTER_UNITY) # Only at the end of the folder's list are all sources' properties known.
        cmake_language(EVAL CODE "cmake_language(DEFER CALL write_units ${target})")
    endif()
endfunction()

# CMake's own units name their files by absolute paths, so ccache could not serve another checkout.
function(write_units target)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        get_filename_component(path "${source}" ABSOLUTE)
        get_filename_component(folder "${path}" DIRECTORY)
        get_filename_component(folder "${folder}" NAME)
        set(apart FALSE)
        foreach(property GENERATED SKIP_UNITY_BUILD_INCLUSION COMPILE_DEFINITIONS COMPILE_OPTIONS)
            get_source_file_property(value "${source}" ${property})
            if(value)
                set(apart TRUE)
            endif()
        endforeach()
        if(NOT apart AND NOT folder STREQUAL "catalog")
            file(RELATIVE_PATH path "${CMAKE_CURRENT_BINARY_DIR}" "${path}")
            string(APPEND text_${folder} "#include \"${path}\" // NOLINT(bugprone-suspicious-include)\n")
            list(APPEND folders ${folder})
            set_source_files_properties("${source}" PROPERTIES HEADER_FILE_ONLY ON)
        endif()
    endforeach()
    list(REMOVE_DUPLICATES folders)
    foreach(folder IN LISTS folders)
        # Only in a file of such a name does Clang's analyzer follow the sources that it includes.
        set(unit "${CMAKE_CURRENT_BINARY_DIR}/${target}_${folder}_UnifiedSource.cpp")
        file(CONFIGURE OUTPUT "${unit}" CONTENT "${text_${folder}}")
        target_sources(${target} PRIVATE "${unit}")
    endforeach()
endfunction()

add_subdirectory(src)
add_subdirectory(python)
include(cmake/install.cmake)
if(CLFILTER_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
