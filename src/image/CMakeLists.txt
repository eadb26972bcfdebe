clfilter_library(image USES base SOURCES convert.cpp difference.cpp image.cpp pixel_format.cpp)
