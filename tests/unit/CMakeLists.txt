pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

# Builds the C files of the calling folder into one Criterion program, linked with the libraries given.
function(gpujit_test_suite name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_executable(test_${name} ${sources})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE PkgConfig::CRITERION ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# Builds, for a suite, a daemon from each of the folders given. Each has a table of drivers that misbehave.
function(gpujit_test_daemons suite)
  foreach(name ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
    add_executable(${name}_gpujitd ${PROJECT_SOURCE_DIR}/daemon/main.c ${sources})
    set_target_properties(${name}_gpujitd PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
    target_link_libraries(${name}_gpujitd PRIVATE gpujit_daemon)
    add_dependencies(test_${suite} ${name}_gpujitd)
    string(TOUPPER ${name}_gpujitd macro)
    target_compile_definitions(test_${suite} PRIVATE ${macro}="$<TARGET_FILE:${name}_gpujitd>")
  endforeach()
endfunction()

# These are part of each GPU driver's suite.
file(GLOB gpu_cases CONFIGURE_DEPENDS gpu/*.c)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
