# What `cmake --install` and `cpack` deliver. The binary holds its kernels and looks for no file.
include(GNUInstallDirs)

set(pages "${PROJECT_BINARY_DIR}/src/cli/pages")
set(share "${CMAKE_INSTALL_DATADIR}")

install(TARGETS clfilter)
install(DIRECTORY kernels/examples DESTINATION "${share}/clfilter" PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES README.md CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES images/CREDITS.md DESTINATION "${CMAKE_INSTALL_DOCDIR}/images")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)
install(FILES "${pages}/clfilter.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${pages}/clfilter.bash" DESTINATION "${share}/bash-completion/completions"
        RENAME clfilter)
install(FILES "${pages}/clfilter.fish" DESTINATION "${share}/fish/vendor_completions.d")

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
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libheif1 (>= 1.15), libaom3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS oclgrind)
include(CPack)
