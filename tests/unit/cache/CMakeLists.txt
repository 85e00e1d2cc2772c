gpujit_test_suite(cache daemon_harness gpujit_daemon)
add_dependencies(test_cache stubborn_gpujitd)
target_compile_definitions(test_cache PRIVATE OTHER_GPUJITD="$<TARGET_FILE:stubborn_gpujitd>")
