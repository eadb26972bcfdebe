clfilter_library(verify USES binding codec SOURCES cases.cpp harness.cpp test_image.cpp)
