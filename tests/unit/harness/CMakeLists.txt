# What the suites that start the real gpujitd and gpuctl have in common.
find_package(Java 17 REQUIRED COMPONENTS Development)

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(GLOB java_sources CONFIGURE_DEPENDS sample/*.java)
add_custom_command(
  OUTPUT ${classes}/sample/Kernels.class
  COMMAND ${Java_JAVAC_EXECUTABLE} --release 17 -g -d ${classes} ${java_sources}
  DEPENDS ${java_sources}
  COMMENT "Compiling the sample kernels"
  VERBATIM)
add_custom_target(sample_classes DEPENDS ${classes}/sample/Kernels.class)

add_library(daemon_harness STATIC calls.c programs.c)
add_dependencies(daemon_harness sample_classes gpujitd gpuctl)
target_link_libraries(daemon_harness PUBLIC gpujit_protocol PkgConfig::CRITERION PkgConfig::SODIUM)
target_compile_definitions(daemon_harness PUBLIC
  GPUJITD="$<TARGET_FILE:gpujitd>" GPUCTL="$<TARGET_FILE:gpuctl>" SAMPLE_CLASSES="${classes}")
