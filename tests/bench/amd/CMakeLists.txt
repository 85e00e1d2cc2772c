add_executable(amd_dispatch dispatch.c)
set_target_properties(amd_dispatch PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
target_link_libraries(amd_dispatch PRIVATE gpujit_hsa)
