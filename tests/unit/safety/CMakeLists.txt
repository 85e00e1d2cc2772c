gpujit_test_suite(safety fuzz_rig)
add_test(NAME safety_on_cuda_model COMMAND test_safety)
set_tests_properties(safety_on_cuda_model PROPERTIES ENVIRONMENT
  "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:gpujit_cuda_model>;DRIVER=cuda;GPUJIT_CUDA_MODEL_MEMORY=268435456")
