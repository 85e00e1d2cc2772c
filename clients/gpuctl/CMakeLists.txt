pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(gpuctl ${sources})
target_link_libraries(gpuctl PRIVATE gpujit_compiler gpujit_protocol PkgConfig::JANSSON)
