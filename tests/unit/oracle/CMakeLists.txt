gpujit_test_suite(dump daemon_harness)

find_package(Python3 3.10 COMPONENTS Interpreter)
find_program(LLC_19 llc-19)
if(NOT (Python3_FOUND AND LLC_19))
  message(STATUS "No tests of the LLVM oracles: they need python3 and llvm-19")
  return()
endif()

add_executable(wrap_code_object wrap/wrap.c)
set_target_properties(wrap_code_object PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
target_link_libraries(wrap_code_object PRIVATE gpujit_compiler)

add_test(NAME oracle COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/oracle_test.py)
set_tests_properties(oracle PROPERTIES ENVIRONMENT
  "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/oracle;WRAP=$<TARGET_FILE:wrap_code_object>")
