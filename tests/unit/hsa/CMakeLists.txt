# tests/model says why, if it cannot build the software GPU.
if(TARGET gpujit_model)
  gpujit_test_suite(hsa daemon_harness)
  target_sources(test_hsa PRIVATE ${gpu_cases})
  add_dependencies(test_hsa gpujit_model)
  target_compile_definitions(test_hsa PRIVATE MODEL_FOLDER="$<TARGET_FILE_DIR:gpujit_model>")
endif()
