# Nothing of NVIDIA's is needed here. The driver is opened when the daemon runs.
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gpujit_cuda STATIC ${sources})
target_link_libraries(gpujit_cuda PUBLIC gpujit_protocol Threads::Threads ${CMAKE_DL_LIBS})
