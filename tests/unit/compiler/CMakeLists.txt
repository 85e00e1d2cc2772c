gpujit_test_suite(compiler gpujit_compiler)
target_compile_definitions(test_compiler PRIVATE PASS_CASES="${CMAKE_CURRENT_SOURCE_DIR}/passes")
