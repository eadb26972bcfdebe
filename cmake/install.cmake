# What `cmake --install` and `cpack` deliver. The binary holds its kernels and looks for no file.

set(package "${PROJECT_BINARY_DIR}/python/clfilter")
if(SKBUILD) # A wheel has the package, and in it the library and the program for its workers.
    install(DIRECTORY "${package}" DESTINATION . PATTERN __pycache__ EXCLUDE)
    install(TARGETS clfilter libclfilter layer RUNTIME DESTINATION clfilter
            LIBRARY DESTINATION clfilter NAMELINK_SKIP)
    return()
endif()

set(pages "${PROJECT_BINARY_DIR}/src/cli/pages")
set(share "${CMAKE_INSTALL_DATADIR}")

install(TARGETS clfilter)
install(TARGETS layer DESTINATION "${CMAKE_INSTALL_LIBDIR}/clfilter")
install(DIRECTORY kernels/examples DESTINATION "${share}/clfilter" PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES README.md CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES images/CREDITS.md DESTINATION "${CMAKE_INSTALL_DOCDIR}/images")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)
install(FILES "${pages}/clfilter.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${pages}/clfilter.bash" DESTINATION "${share}/bash-completion/completions"
        RENAME clfilter)
install(FILES "${pages}/clfilter.fish" DESTINATION "${share}/fish/vendor_completions.d")

install(TARGETS libclfilter EXPORT clfilter)
install(DIRECTORY src/library/include/ TYPE INCLUDE)
set(for_cmake "${CMAKE_INSTALL_LIBDIR}/cmake/clfilter")
install(EXPORT clfilter NAMESPACE clfilter:: DESTINATION "${for_cmake}" FILE clfilterConfig.cmake)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(clfilterConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/clfilterConfigVersion.cmake" DESTINATION "${for_cmake}")
file(RELATIVE_PATH headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/clfilter.pc.in clfilter.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/clfilter.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(DIRECTORY src/library/examples/ DESTINATION "${share}/clfilter/library")
install(CODE "set(package \"${package}\")")
install(SCRIPT cmake/install_python.cmake)

# Below /usr, Debian's zsh looks in a folder of its own. The prefix is known only when installing.
install(CODE "
    set(folder site-functions)
    if(CMAKE_INSTALL_PREFIX MATCHES \"/usr/?$\" AND EXISTS /etc/debian_version)
        set(folder vendor-completions)
    endif()
    get_filename_component(share \"${share}\" ABSOLUTE BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
    file(INSTALL \"${pages}/clfilter.zsh\" DESTINATION \"\${share}/zsh/\${folder}\" RENAME _clfilter)")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clfilter project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenCL image filters, and a test bench for image kernels")
set(CPACK_PACKAGE_DESCRIPTION
    "clfilter runs chains of filters over images and folders, on a GPU or a CPU.
It also runs, checks and regression-tests your own OpenCL kernels.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libheif1 (>= 1.15), libaom3, libgif7, libpangocairo-1.0-0, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "oclgrind, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
