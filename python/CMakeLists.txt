# The package, whole, in the build folder: PYTHONPATH=build/python finds it.
set(package "${CMAKE_CURRENT_BINARY_DIR}/clfilter")
configure_file(_build.py.in "${package}/_build.py" @ONLY)
file(GLOB modules CONFIGURE_DEPENDS clfilter/*.py clfilter/py.typed)
foreach(module IN LISTS modules ITEMS "${PROJECT_BINARY_DIR}/src/cli/pages/_filters.py")
    get_filename_component(name "${module}" NAME)
    add_custom_command(OUTPUT "${package}/${name}" DEPENDS "${module}" VERBATIM
                       COMMAND "${CMAKE_COMMAND}" -E copy "${module}" "${package}/${name}")
    list(APPEND copies "${package}/${name}")
endforeach()
add_custom_target(python_package ALL DEPENDS ${copies})
add_dependencies(python_package pages libclfilter)
