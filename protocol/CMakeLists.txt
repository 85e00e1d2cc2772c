pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET GLOBAL libuv)
# The package was renamed in msgpack-c 6.
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET GLOBAL msgpack-c msgpack)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gpujit_protocol STATIC ${sources})
target_link_libraries(gpujit_protocol PUBLIC PkgConfig::LIBUV PkgConfig::MSGPACK m)
