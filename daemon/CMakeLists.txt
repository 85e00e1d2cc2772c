find_package(Threads REQUIRED)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)
pkg_check_modules(SECCOMP REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET libsystemd)

# The table of drivers stays out of the library, so that a test can build a daemon with its own.
set(program_sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c ${CMAKE_CURRENT_SOURCE_DIR}/device/drivers.c)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${program_sources} ${CMAKE_CURRENT_SOURCE_DIR}/sandbox/system_calls.c)

add_executable(print_filters sandbox/system_calls.c)
set_target_properties(print_filters PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(print_filters PRIVATE PkgConfig::SECCOMP)
add_custom_command(OUTPUT filters.c COMMAND print_filters > filters.c DEPENDS print_filters)

add_library(gpujit_daemon STATIC ${sources} filters.c)
target_link_libraries(gpujit_daemon PUBLIC gpujit_compiler gpujit_config gpujit_cuda gpujit_hsa
                      gpujit_protocol PkgConfig::SODIUM PkgConfig::SYSTEMD Threads::Threads m)

# The cache on disk tells builds apart by this.
target_link_options(gpujit_daemon INTERFACE LINKER:--build-id)

add_executable(gpujitd ${program_sources})
target_link_libraries(gpujitd PRIVATE gpujit_daemon)
