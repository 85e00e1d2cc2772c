# The rig is also used by tests/unit/safety. The targets need the build that sanitized.sh sets up.
find_package(Java 17 REQUIRED COMPONENTS Development)

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(GLOB java_sources CONFIGURE_DEPENDS sample/*.java)
add_custom_command(
  OUTPUT ${classes}/sample/Shapes.class
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
  COMMAND ${Java_JAVAC_EXECUTABLE} -J-XX:TieredStopAtLevel=1 --release 17 -g:none -d ${classes}
          ${java_sources}
  DEPENDS ${java_sources}
  COMMENT "Compiling the kernels that fuzzing starts from"
  VERBATIM)
add_custom_target(fuzz_samples DEPENDS ${classes}/sample/Shapes.class)

file(GLOB rig_sources CONFIGURE_DEPENDS rig/*.c)
add_library(fuzz_rig OBJECT ${rig_sources} ${PROJECT_SOURCE_DIR}/daemon/device/drivers.c)
add_dependencies(fuzz_rig fuzz_samples)
target_link_libraries(fuzz_rig PUBLIC gpujit_daemon)
target_compile_definitions(fuzz_rig PRIVATE FUZZ_SAMPLES="${classes}")

# Every build compiles them, so that they keep up with the code, and so that clang-tidy sees them.
foreach(name cache classes heap rpc)
  file(GLOB sources CONFIGURE_DEPENDS targets/${name}*.c)
  add_library(fuzz_${name}_objects OBJECT ${sources} targets/main.c)
  target_link_libraries(fuzz_${name}_objects PUBLIC gpujit_daemon)
  if(CMAKE_C_FLAGS MATCHES fuzzer-no-link)
    add_executable(fuzz_${name})
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_${name}_objects fuzz_rig -fsanitize=fuzzer)
  endif()
endforeach()

# It plays the parts of the supervisor and of the worker's threads.
foreach(name channel_receive channel_send device_open executor_submit session_exit_if_over)
  target_link_options(fuzz_rpc_objects INTERFACE LINKER:--wrap=${name})
endforeach()
