clfilter_library(verify USES runtime LINKS tomlplusplus::tomlplusplus)
