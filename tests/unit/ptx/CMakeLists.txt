gpujit_test_suite(ptx gpujit_compiler)

add_test(NAME ptxas_check COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/ptxas_test.py)
set_tests_properties(ptxas_check PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
  "CHECK=${PROJECT_SOURCE_DIR}/tests/ptxas/assemble.py;PTXAS=${CMAKE_BINARY_DIR}/ptxas/nvidia/cuda_nvcc/bin/ptxas")
