add_executable(amd_dispatch dispatch.c)
set_target_properties(amd_dispatch PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
target_link_libraries(amd_dispatch PRIVATE gpujit_hsa)

find_package(Python3 3.10 COMPONENTS Interpreter)
if(Python3_FOUND AND TARGET gpujit_model)
  add_test(NAME amd_bench COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/compare_test.py)
  set_tests_properties(amd_bench PROPERTIES ENVIRONMENT BUILD=${CMAKE_BINARY_DIR})
endif()
