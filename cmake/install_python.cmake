# Installs `package` where the prefix's own Python, or else the system's, looks below the prefix.
# If neither does, it goes where Debian has such packages.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
set(folder "${prefix}/lib/python3/dist-packages")
foreach(python /usr/bin/python3 "${prefix}/bin/python3")
    execute_process(
        COMMAND "${python}" -c
                "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep=';')"
        OUTPUT_VARIABLE folders OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    foreach(known IN LISTS folders)
        string(FIND "${known}" "${prefix}/lib" place)
        if(place EQUAL 0)
            set(folder "${known}")
            break()
        endif()
    endforeach()
endforeach()
file(INSTALL "${package}" DESTINATION "${folder}" PATTERN __pycache__ EXCLUDE)
