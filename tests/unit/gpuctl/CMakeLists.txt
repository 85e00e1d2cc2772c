gpujit_test_suite(gpuctl daemon_harness PkgConfig::JANSSON)
target_sources(test_gpuctl PRIVATE ${PROJECT_SOURCE_DIR}/clients/gpuctl/report.c)
target_compile_definitions(test_gpuctl PRIVATE
  SAMPLE_SOURCE="${PROJECT_SOURCE_DIR}/tests/unit/harness/sample/Kernels.java")
