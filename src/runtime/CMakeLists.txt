clfilter_library(runtime USES batch user_kernel device_codec)
