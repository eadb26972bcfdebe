clfilter_library(binding USES engine codec)
