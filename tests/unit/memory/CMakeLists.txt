# The same cases run on threads of this CPU, and on both processors of the software GPU.
add_library(memory_cases OBJECT atomics_test.c objects_test.c heap.c)
target_link_libraries(memory_cases PUBLIC PkgConfig::CRITERION gpujit_compiler)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)

add_executable(test_memory_on_cpu on_cpu.c)
target_link_libraries(test_memory_on_cpu PRIVATE memory_cases pthread)
add_test(NAME memory_on_cpu COMMAND test_memory_on_cpu)
set_tests_properties(memory_on_cpu PROPERTIES TIMEOUT 120) # a broken lock spins for ever

if(NOT TARGET gpujit_model)
  return()
endif()

add_executable(test_memory_on_model on_model.c)
target_link_libraries(test_memory_on_model PRIVATE memory_cases model_client)
set(kernels ${CMAKE_CURRENT_BINARY_DIR}/kernels)
add_test(NAME memory_forget_kernels COMMAND ${CMAKE_COMMAND} -E rm -rf ${kernels})
set_tests_properties(memory_forget_kernels PROPERTIES FIXTURES_SETUP no_memory_kernels)
foreach(processor gfx90a gfx942)
  add_test(NAME memory_on_${processor} COMMAND test_memory_on_model)
  set_tests_properties(memory_on_${processor} PROPERTIES
    FIXTURES_REQUIRED no_memory_kernels FIXTURES_SETUP memory_kernels ENVIRONMENT
    "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:gpujit_model>;PROCESSOR=${processor};KERNELS=${kernels}")
endforeach()
add_test(NAME memory_oracle COMMAND ${PROJECT_SOURCE_DIR}/tests/oracle/check.py ${kernels})
set_tests_properties(memory_oracle PROPERTIES FIXTURES_REQUIRED memory_kernels)
