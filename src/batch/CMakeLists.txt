clfilter_library(batch USES engine codec)
