# Compiler settings that every target shares.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Parsing the headers of gRPC and protobuf is most of a file's compile time, so files are compiled in batches.
option(CMAKE_UNITY_BUILD "Compile source files in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)

find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed)

set(CISTREAM_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")
if(CISTREAM_SANITIZE)
  add_compile_options(-fsanitize=${CISTREAM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
  add_link_options(-fsanitize=${CISTREAM_SANITIZE})
endif()

# For the project's own code. -DCMAKE_COMPILE_WARNING_AS_ERROR=ON makes them errors.
add_library(cistream_warnings INTERFACE)
target_compile_options(cistream_warnings INTERFACE
  -Wall -Wextra -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual -Wno-missing-field-initializers
  # GCC 12 reports overlapping copies inside std::string that cannot happen (its bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
