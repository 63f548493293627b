add_compile_options($<$<CONFIG:Release>:-O2>)

add_executable(cistream main.cc command_line.cc console.cc hub_folder.cc input.cc job_call.cc output.cc session.cc
  commands/evaluate.cc commands/example_options.cc commands/hub.cc commands/job.cc commands/negatives.cc
  commands/motif_options.cc commands/motif_scans.cc commands/motif_sets.cc commands/resource.cc
  commands/scan.cc commands/score.cc commands/train.cc commands/words.cc)
set_source_files_properties(command_line.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(cistream PRIVATE .)
target_link_libraries(cistream PRIVATE cistream_services cistream_warnings CLI11::CLI11 nlohmann_json::nlohmann_json)
