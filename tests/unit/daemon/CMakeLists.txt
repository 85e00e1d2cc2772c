# A daemon whose one device ignores cancellation, as a hung GPU would.
add_executable(stubborn_gpujitd ${PROJECT_SOURCE_DIR}/daemon/main.c stubborn/drivers.c)
set_target_properties(stubborn_gpujitd PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
target_link_libraries(stubborn_gpujitd PRIVATE gpujit_daemon)

gpujit_test_suite(daemon daemon_harness)
add_dependencies(test_daemon stubborn_gpujitd)
target_compile_definitions(test_daemon PRIVATE STUBBORN_GPUJITD="$<TARGET_FILE:stubborn_gpujitd>")
