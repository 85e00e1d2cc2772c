find_package(Java 17 REQUIRED COMPONENTS Development)

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(GLOB java_sources CONFIGURE_DEPENDS sample/*.java)
add_custom_command(
  OUTPUT ${classes}/sample/Records.class
  COMMAND ${Java_JAVAC_EXECUTABLE} --release 17 -d ${classes} ${java_sources}
  DEPENDS ${java_sources}
  COMMENT "Compiling the sample lambdas and records"
  VERBATIM)
add_custom_target(classfile_samples DEPENDS ${classes}/sample/Records.class)

gpujit_test_suite(classfile gpujit_compiler)
add_dependencies(test_classfile classfile_samples)
target_compile_definitions(test_classfile PRIVATE SAMPLE_CLASSES="${classes}")
