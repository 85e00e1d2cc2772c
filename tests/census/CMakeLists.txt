find_package(Java 17 REQUIRED COMPONENTS Development)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(census ${sources})
set_target_properties(census PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(census PRIVATE gpujit_compiler)

file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(SET jdk NORMALIZE ${javac}/../..)
add_test(NAME census
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/java_base.sh $<TARGET_FILE:census> ${jdk} --one-in 101)
