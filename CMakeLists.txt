cmake_minimum_required(VERSION 3.25)
project(cistream VERSION 0.1.0 LANGUAGES C CXX)

option(CISTREAM_TESTS "Build the tests and benchmarks" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(proto)
add_subdirectory(src)
add_subdirectory(daemon)
add_subdirectory(client)
if(CISTREAM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
