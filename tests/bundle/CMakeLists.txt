add_executable(gpujitd-unconfined EXCLUDE_FROM_ALL unconfined.c ${PROJECT_SOURCE_DIR}/daemon/main.c
               ${PROJECT_SOURCE_DIR}/daemon/device/drivers.c)
set_target_properties(gpujitd-unconfined PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gpujitd-unconfined PRIVATE gpujit_daemon)
target_link_options(gpujitd-unconfined PRIVATE LINKER:--defsym=__wrap_sandbox_enter=stay_unconfined
                    LINKER:--wrap=sandbox_enter)
