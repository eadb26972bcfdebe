clfilter_library(batch USES engine codec SOURCES file_job.cpp overlap.cpp)
