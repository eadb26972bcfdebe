clfilter_library(image USES base)
