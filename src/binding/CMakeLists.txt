clfilter_library(binding USES engine SOURCES chain_request.cpp user_kernel.cpp)
