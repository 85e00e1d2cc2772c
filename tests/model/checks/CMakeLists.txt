pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

# The model has scratch instructions but no buffer instructions, which clang prefers on gfx90a.
set(compiled_flags -O2 -ffp-contract=off -fno-math-errno -ffreestanding -nogpulib
  -I${PROJECT_SOURCE_DIR} -Xclang -target-feature -Xclang +enable-flat-scratch)

foreach(processor gfx90a gfx942)
  string(COMPARE EQUAL ${processor} gfx942 is_gfx942)
  set(planted_flags -Wa,-defsym,IS_GFX942=${is_gfx942})
  foreach(source compiled.c planted.s)
    get_filename_component(name ${source} NAME_WE)
    add_custom_command(OUTPUT ${name}.${processor}.co
      COMMAND ${CLANG_19} --target=amdgcn-amd-amdhsa -mcpu=${processor} -mcode-object-version=4
        ${${name}_flags} ${CMAKE_CURRENT_SOURCE_DIR}/kernels/${source}
        -o ${name}.${processor}.co
      DEPENDS kernels/${source} functions.h)
    list(APPEND code_objects ${name}.${processor}.co)
  endforeach()
  add_custom_command(OUTPUT order_accesses.${processor}.txt
    COMMAND ${llvm}/bin/llvm-objdump --disassemble-symbols=order_accesses compiled.${processor}.co
      > order_accesses.${processor}.txt
    DEPENDS compiled.${processor}.co)
  list(APPEND code_objects order_accesses.${processor}.txt)
endforeach()

add_library(model_client STATIC client.c)
target_compile_definitions(model_client PUBLIC KERNEL_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(model_client PUBLIC PkgConfig::CRITERION hsa-runtime64)
add_dependencies(model_client gpujit_model)

add_executable(test_model machine.c ordering.c results.c rules.c ${code_objects})
set_target_properties(test_model PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
target_link_libraries(test_model PRIVATE model_client gpujit_compiler)

add_test(NAME model COMMAND test_model)
set_tests_properties(model PROPERTIES
  ENVIRONMENT LD_LIBRARY_PATH=$<TARGET_FILE_DIR:gpujit_model> TIMEOUT 300)
