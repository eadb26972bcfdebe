find_package(tomlplusplus REQUIRED)

clfilter_library(verify USES runtime LINKS tomlplusplus::tomlplusplus)
