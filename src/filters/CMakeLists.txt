file(GLOB catalog CONFIGURE_DEPENDS catalog/*.cpp)

clfilter_library(filters USES image SOURCES
    catalog.cpp chain.cpp graph.cpp parameter.cpp reference.cpp ${catalog})
