# The same cases run on the cpu driver, and on each GPU driver over its software model.
gpujit_test_suite(graphs gpujit_daemon)
target_sources(test_graphs PRIVATE ${PROJECT_SOURCE_DIR}/daemon/device/drivers.c)
if(TARGET gpujit_model)
  add_test(NAME graphs_on_model COMMAND test_graphs)
  set_tests_properties(graphs_on_model PROPERTIES ENVIRONMENT
    "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:gpujit_model>;DRIVER=hsa;GPUJIT_MODEL_MEMORY=268435456")
endif()
add_test(NAME graphs_on_cuda_model COMMAND test_graphs)
set_tests_properties(graphs_on_cuda_model PROPERTIES ENVIRONMENT
  "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:gpujit_cuda_model>;DRIVER=cuda;GPUJIT_CUDA_MODEL_MEMORY=268435456")
