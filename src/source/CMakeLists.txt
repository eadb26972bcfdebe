clfilter_library(source USES base)
