# cistream_proto holds the messages, which src/ uses for what it stores; cistream_grpc holds the stubs and services.

file(GLOB protos CONFIGURE_DEPENDS cistream/v1/*.proto)
foreach(proto ${protos})
  cmake_path(GET proto STEM stem)
  list(APPEND message_sources ${CMAKE_CURRENT_BINARY_DIR}/cistream/v1/${stem}.pb.cc)
  list(APPEND service_sources ${CMAKE_CURRENT_BINARY_DIR}/cistream/v1/${stem}.grpc.pb.cc)
endforeach()
add_custom_command(
  OUTPUT ${message_sources} ${service_sources}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. --grpc_out=.
    --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
  DEPENDS ${protos})
add_custom_target(cistream_generated DEPENDS ${message_sources} ${service_sources})

add_library(cistream_proto STATIC ${message_sources})
target_include_directories(cistream_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cistream_proto PUBLIC protobuf::libprotobuf)

set_target_properties(cistream_proto PROPERTIES UNITY_BUILD OFF)
target_compile_options(cistream_proto PRIVATE -O2)

add_library(cistream_grpc STATIC ${service_sources})
target_link_libraries(cistream_grpc PUBLIC cistream_proto gRPC::grpc++)
target_compile_options(cistream_grpc PRIVATE -O1)

add_dependencies(cistream_proto cistream_generated)
add_dependencies(cistream_grpc cistream_generated)
