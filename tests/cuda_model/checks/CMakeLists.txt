pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

add_executable(test_cuda_model client.c driver.c results.c rules.c)
set_target_properties(test_cuda_model PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
target_link_libraries(test_cuda_model PRIVATE gpujit_cuda_model PkgConfig::CRITERION pthread)
# Unlike a run path, this goes before $LD_LIBRARY_PATH, which may hold NVIDIA's own driver.
target_link_options(test_cuda_model PRIVATE LINKER:--disable-new-dtags)

add_test(NAME cuda_model COMMAND test_cuda_model)
set_tests_properties(cuda_model PROPERTIES TIMEOUT 120)
