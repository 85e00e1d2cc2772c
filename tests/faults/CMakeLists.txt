add_library(gpujit_faults MODULE faults.c)
target_link_libraries(gpujit_faults PRIVATE ${CMAKE_DL_LIBS})
