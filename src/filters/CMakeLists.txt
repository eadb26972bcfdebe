clfilter_library(filters USES image)
