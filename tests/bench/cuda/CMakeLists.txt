add_executable(cuda_peer peer.c)
set_target_properties(cuda_peer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cuda_peer PRIVATE ${CMAKE_DL_LIBS})
