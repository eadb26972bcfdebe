# What the zip holds: one folder, which works wherever it is.

install(TARGETS clfilter libclfilter RUNTIME DESTINATION . ARCHIVE DESTINATION lib)
install(DIRECTORY "${CLFILTER_PREFIX}/bin/" DESTINATION .)
install(DIRECTORY "${CLFILTER_PREFIX}/licenses" src/library/include docs DESTINATION .)
install(DIRECTORY "${PROJECT_BINARY_DIR}/python/clfilter" DESTINATION python
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY kernels/examples DESTINATION . PATTERN __pycache__ EXCLUDE)
install(DIRECTORY src/library/examples/ DESTINATION examples/library)
install(DIRECTORY images DESTINATION .)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION .)

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME "clfilter-${PROJECT_VERSION}-windows")
set(CPACK_STRIP_FILES ON)
include(CPack)
