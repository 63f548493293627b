# Everything here is glue, which gains nothing from -O3 but compile time.
add_compile_options($<$<CONFIG:Release>:-O2>)

# The client hosts these too, when it runs without a daemon.
add_library(cistream_services STATIC services/call.cc services/catalog_service.cc services/job_files.cc services/job_service.cc
  services/scoring_service.cc services/services.cc)
target_include_directories(cistream_services PUBLIC .)
target_link_libraries(cistream_services PUBLIC cistream_store cistream_grpc PRIVATE cistream_warnings)

add_library(cistream_http STATIC http/byte_range.cc http/http_server.cc)
target_include_directories(cistream_http PUBLIC .)
target_link_libraries(cistream_http PUBLIC cistream_base PRIVATE Boost::headers cistream_warnings)

add_executable(cistreamd main.cc daemon.cc grpc_server.cc guard.cc log.cc metrics.cc settings.cc)
target_link_libraries(cistreamd PRIVATE cistream_services cistream_http cistream_warnings
  CLI11::CLI11 gRPC::grpc++_reflection nlohmann_json::nlohmann_json OpenSSL::Crypto spdlog::spdlog)
