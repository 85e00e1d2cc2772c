# The stand-in for NVIDIA's driver: see docs/nvidia.md.
file(GLOB sources CONFIGURE_DEPENDS *.c driver/*.c ptx/*.c)
add_library(gpujit_cuda_model SHARED ${sources})
set_target_properties(gpujit_cuda_model PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# It runs where it is built, and its handlers' last calls must become jumps in every build type.
target_compile_options(gpujit_cuda_model PRIVATE -O2 -march=native -fno-math-errno
  -fno-semantic-interposition)
target_link_options(gpujit_cuda_model PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-z,nodelete)
target_link_libraries(gpujit_cuda_model PRIVATE m pthread)

add_subdirectory(checks)
