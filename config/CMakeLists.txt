pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gpujit_config STATIC ${sources})
target_link_libraries(gpujit_config PUBLIC gpujit_protocol PRIVATE PkgConfig::YAML)
