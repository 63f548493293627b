find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(benchmark REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

# Tests spend their time in the code under test, so compiling them quickly matters more than optimising them.
add_compile_options(-O1)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(cistream_test_support STATIC ${support_sources})
target_include_directories(cistream_test_support PUBLIC .)
target_compile_definitions(cistream_test_support PRIVATE
  CISTREAM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CISTREAM_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(cistream_test_support PUBLIC cistream_tracks cistream_grpc cistream_highway cistream_warnings
  GTest::gmock nlohmann_json::nlohmann_json rapidcheck PkgConfig::htslib ZLIB::ZLIB ${BIGWIG_LIBRARY})

file(GLOB unit_sources CONFIGURE_DEPENDS */*_test.cc)
list(FILTER unit_sources EXCLUDE REGEX /end-to-end/)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE cistream_test_support cistream_http GTest::gtest_main)

file(GLOB end_to_end_sources CONFIGURE_DEPENDS end-to-end/*_test.cc)
add_executable(end_to_end_tests ${end_to_end_sources})
target_link_libraries(end_to_end_tests PRIVATE cistream_test_support GTest::gtest_main)
add_dependencies(end_to_end_tests cistream cistreamd)

foreach(program unit_tests end_to_end_tests)
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endforeach()

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cc)
add_executable(benchmarks ${bench_sources})
target_link_libraries(benchmarks PRIVATE cistream_test_support benchmark::benchmark)
add_dependencies(benchmarks cistreamd)
