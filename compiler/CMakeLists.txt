find_package(Java 17 REQUIRED COMPONENTS Development)

# The class library is compiled as a part of java.base, whose packages it shares. That rules out
# --release, and a later javac would warn of its absence. Nothing in it is ever serialized.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS library/*.java)
set(library_classes ${CMAKE_CURRENT_BINARY_DIR}/library_classes)
add_custom_command(
  OUTPUT library_entries.c
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${library_classes}
  COMMAND ${Java_JAVAC_EXECUTABLE} --patch-module java.base=${CMAKE_CURRENT_SOURCE_DIR}/library
          -source 17 -target 17 -encoding UTF-8 -g:none -Xlint:all,-options,-serial -Werror
          -J-XX:TieredStopAtLevel=1 -d ${library_classes} ${library_sources}
  COMMAND ${CMAKE_COMMAND} -DCLASSES=${library_classes} -DOUTPUT=library_entries.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/library/embed.cmake
  DEPENDS ${library_sources} library/embed.cmake
  COMMENT "Compiling the device's class library"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gpujit_compiler STATIC ${sources} library_entries.c)
target_link_libraries(gpujit_compiler PUBLIC m)
