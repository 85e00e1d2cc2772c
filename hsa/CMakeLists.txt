# Only the runtime's headers are needed here. The library is opened when the daemon runs.
find_path(HSA_INCLUDE_DIR hsa/hsa_ext_amd.h PATHS /opt/rocm/include REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gpujit_hsa STATIC ${sources})
target_include_directories(gpujit_hsa SYSTEM PUBLIC ${HSA_INCLUDE_DIR})
target_link_libraries(gpujit_hsa PUBLIC gpujit_protocol ${CMAKE_DL_LIBS})
