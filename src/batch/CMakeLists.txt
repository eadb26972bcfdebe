clfilter_library(batch USES codec filters)
