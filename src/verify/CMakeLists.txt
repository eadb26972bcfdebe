clfilter_library(verify USES binding codec)
