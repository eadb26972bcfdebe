clfilter_library(device_codec USES graph codec)
