file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gpujit_compiler STATIC ${sources})
target_link_libraries(gpujit_compiler PUBLIC m)
