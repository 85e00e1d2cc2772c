gpujit_test_suite(config gpujit_config daemon_harness)
target_compile_definitions(test_config PRIVATE SHIPPED_CONFIG="${PROJECT_SOURCE_DIR}/config/gpujitd.yaml")
