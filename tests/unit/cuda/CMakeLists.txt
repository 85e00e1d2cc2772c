gpujit_test_suite(cuda daemon_harness)
target_sources(test_cuda PRIVATE ${gpu_cases})
add_dependencies(test_cuda gpujit_cuda_model)
target_compile_definitions(test_cuda PRIVATE MODEL_FOLDER="$<TARGET_FILE_DIR:gpujit_cuda_model>")
