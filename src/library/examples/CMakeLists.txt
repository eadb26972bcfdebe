cmake_minimum_required(VERSION 3.19)
project(edges CXX)

find_package(clfilter REQUIRED)
add_executable(edges edges.cpp)
target_compile_features(edges PRIVATE cxx_std_17)
target_link_libraries(edges PRIVATE clfilter::clfilter)
