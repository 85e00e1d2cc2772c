gpujit_test_suite(daemon daemon_harness)

# Daemons with the tables of drivers in these folders, which misbehave as GPUs can.
foreach(name stubborn troubled)
  add_executable(${name}_gpujitd ${PROJECT_SOURCE_DIR}/daemon/main.c ${name}/drivers.c)
  set_target_properties(${name}_gpujitd PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  target_link_libraries(${name}_gpujitd PRIVATE gpujit_daemon)
  add_dependencies(test_daemon ${name}_gpujitd)
  string(TOUPPER ${name}_gpujitd macro)
  target_compile_definitions(test_daemon PRIVATE ${macro}="$<TARGET_FILE:${name}_gpujitd>")
endforeach()
