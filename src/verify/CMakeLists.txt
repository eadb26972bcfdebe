find_package(tomlplusplus REQUIRED)

clfilter_library(verify USES binding codec LINKS tomlplusplus::tomlplusplus)
