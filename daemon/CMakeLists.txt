# Everything here is glue, which gains nothing from -O3 but compile time.
add_compile_options($<$<CONFIG:Release>:-O2>)

# The client hosts these too, when it runs without a daemon.
add_library(cistream_services STATIC services/call.cc services/catalog_service.cc services/hub_service.cc services/site.cc
  services/motif_service.cc services/motif_sets.cc services/job_files.cc services/job_service.cc
  services/scoring_service.cc services/services.cc)
target_include_directories(cistream_services PUBLIC .)
target_link_libraries(cistream_services PUBLIC cistream_tracks cistream_grpc PRIVATE cistream_warnings)

add_library(cistream_http STATIC http/byte_range.cc http/http_server.cc)
target_include_directories(cistream_http PUBLIC .)
target_link_libraries(cistream_http PUBLIC cistream_base PRIVATE Boost::headers cistream_warnings)

# The viewer's files are built into the daemon, with igv.js from npm at the version that package-lock.json pins.
find_program(NPM npm REQUIRED)
set(igv ${CMAKE_CURRENT_BINARY_DIR}/node_modules/igv)
set(npm_files ${PROJECT_SOURCE_DIR}/package.json ${PROJECT_SOURCE_DIR}/package-lock.json)
add_custom_command(OUTPUT ${igv}/LICENSE
  COMMAND ${CMAKE_COMMAND} -E copy ${npm_files} .
  COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch ${igv}/LICENSE
  DEPENDS ${npm_files})
file(GLOB viewer_files CONFIGURE_DEPENDS viewer/*.html viewer/*.css viewer/*.js viewer/*.svg)
set_source_files_properties(viewer/assets.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  OBJECT_DEPENDS "${viewer_files};${igv}/LICENSE"
  COMPILE_DEFINITIONS "CISTREAM_VIEWER_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}/viewer\";CISTREAM_IGV_DIR=\"${igv}\"")

add_executable(cistreamd main.cc daemon.cc grpc_server.cc guard.cc log.cc metrics.cc routes.cc settings.cc
  viewer/assets.cc viewer/viewer_data.cc)
target_link_libraries(cistreamd PRIVATE cistream_services cistream_http cistream_warnings
  CLI11::CLI11 gRPC::grpc++_reflection nlohmann_json::nlohmann_json OpenSSL::Crypto spdlog::spdlog)
