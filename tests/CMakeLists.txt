find_package(doctest REQUIRED)
include("${doctest_DIR}/doctest.cmake")

# Test names have spaces.
if(POLICY CMP0110)
    cmake_policy(SET CMP0110 NEW)
endif()

if(CLFILTER_FUZZERS)
    add_subdirectory(fuzz)
endif()

# The tests spend their time in the code under test; optimizing them would only slow the build.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support
    PUBLIC clfilter_cli doctest::doctest nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_property(SOURCE support/files.cpp PROPERTY COMPILE_DEFINITIONS
    "CLFILTER_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"" "CLFILTER_BINARY_DIR=\"${PROJECT_BINARY_DIR}\""
    $<$<BOOL:${CLFILTER_STB_ONLY}>:CLFILTER_STB_ONLY>)

# A program for each folder of src/, and a ctest test for each of its test cases. The label `slow`
# marks tests that spend their time in the driver or on huge files. The highest COST starts first.
foreach(folder base image codec source opencl graph filters engine user_kernel batch runtime verify cli)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE test_support)
    unite_folders(${folder}_tests)
    add_dependencies(${folder}_tests clfilter)
    # The first word of TEST_SPEC is taken as a pattern of names, and only the rest as options.
    doctest_discover_tests(${folder}_tests TEST_PREFIX "${folder}:" ADD_LABELS 0
                           TEST_SPEC "*" --test-suite-exclude=oclgrind,slow)
    doctest_discover_tests(${folder}_tests TEST_PREFIX "${folder}:" ADD_LABELS 0
                           TEST_SPEC "*" --test-suite=slow PROPERTIES LABELS slow COST 50)
endforeach()

# It sees only what a user's program does.
add_executable(library_tests library/interface_test.cpp)
target_link_libraries(library_tests PRIVATE clfilter::clfilter doctest::doctest Threads::Threads)
doctest_discover_tests(library_tests TEST_PREFIX "library:" ADD_LABELS 0)

# Oclgrind reports a stray access or a race and goes on, so its reports are what fails these.
function(simulated_test folder name case verdict pattern)
    add_test(NAME "${folder}:${name}" COMMAND oclgrind --data-races --check-api --max-errors 20
             $<TARGET_FILE:${folder}_tests> "--test-case=${case}")
    set_tests_properties("${folder}:${name}" PROPERTIES
        LABELS slow COST 100 ENVIRONMENT CLFILTER_DEVICE=oclgrind
        ${verdict}_REGULAR_EXPRESSION "${pattern}")
endfunction()
set(reports "Kernel: |Oclgrind - |OCLGRIND|assertions: +0 ")
foreach(shape CPU GPU)
    simulated_test(filters "each ${shape} shape is clean under Oclgrind" "simulated ${shape} shapes"
                   FAIL "${reports}")
endforeach()
simulated_test(filters "Oclgrind sees a missing barrier" "simulated race"
               PASS "data race.*Kernel: blur")
simulated_test(engine "shared launches are clean under Oclgrind" "simulated shared launches"
               FAIL "${reports}")
if(NOT CLFILTER_STB_ONLY)
    simulated_test(verify "the JPEG codec is clean under Oclgrind" "simulated JPEG" FAIL "${reports}")
    simulated_test(verify "deflate is clean under Oclgrind" "simulated deflate" FAIL "${reports}")
endif()

# Files, filters and measures, against other programs. Debian's modules serve only its own Python.
if(NOT CLFILTER_STB_ONLY)
    find_program(INTEROP_PYTHON python3 HINTS /usr/bin)
    set(environment "CLFILTER=${PROJECT_BINARY_DIR}/clfilter"
                    "CLFILTER_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
    file(GLOB modules CONFIGURE_DEPENDS interop/test_*.py)
    foreach(module IN LISTS modules)
        string(REGEX REPLACE ".*/test_([^/]*)\\.py$" "\\1" part "${module}")
        add_test(NAME "interop:${part}" COMMAND "${INTEROP_PYTHON}" -B -m unittest test_${part}
                 WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/interop")
        set_tests_properties("interop:${part}" PROPERTIES ENVIRONMENT "${environment}")
    endforeach()
    set_tests_properties(interop:device_deflate interop:device_jpeg interop:kernel_habits
                         interop:kernel_tools interop:kernel_bugs interop:kernel_proofs interop:hosts
                         interop:memory interop:system_limits interop:traced_programs
                         interop:trace_callbacks interop:trace_crashes interop:trace_nvidia
                         interop:recording
                         PROPERTIES LABELS slow)
    file(GLOB modules CONFIGURE_DEPENDS python/test_*.py)
    foreach(module IN LISTS modules)
        string(REGEX REPLACE ".*/test_([^/]*)\\.py$" "\\1" part "${module}")
        add_test(NAME "python:${part}"
                 COMMAND "${INTEROP_PYTHON}" -B -m pytest -q -p no:cacheprovider "${module}")
        set_tests_properties("python:${part}" PROPERTIES TIMEOUT 600 ENVIRONMENT
            "${environment};PYTHONPATH=${PROJECT_BINARY_DIR}/python;POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/test-pocl")
    endforeach()
    foreach(part comparison coverage interface commands files filters kernels)
        add_test(NAME "compat:${part}"
                 COMMAND "${INTEROP_PYTHON}" -B -m unittest test_release.Release.test_${part}
                 WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/compat")
        set_tests_properties("compat:${part}" PROPERTIES ENVIRONMENT "${environment}")
    endforeach()
    add_test(NAME "docs:the page of filters is up to date"
             COMMAND "${INTEROP_PYTHON}" "${PROJECT_SOURCE_DIR}/scripts/filter_docs.py"
                     $<TARGET_FILE:clfilter> --check)
    set_tests_properties("docs:the page of filters is up to date" PROPERTIES
        ENVIRONMENT "${environment}")
endif()
