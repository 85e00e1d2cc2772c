# The software GPU: see docs/model.md.
find_program(LLVM_CONFIG_19 llvm-config-19)
find_program(CLANG_19 clang-19)
find_program(LLD_19 ld.lld-19)
find_path(HSAKMT_INCLUDE hsakmt.h)
if(LLVM_CONFIG_19)
  execute_process(COMMAND ${LLVM_CONFIG_19} --prefix
    OUTPUT_VARIABLE llvm OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT (EXISTS "${llvm}/lib/libLLVMAMDGPUDisassembler.a" AND CLANG_19 AND LLD_19 AND HSAKMT_INCLUDE))
  message(STATUS "No software GPU: it needs llvm-19-dev, clang-19, lld-19 and libhsakmt-dev")
  return()
endif()

# LLVM is linked statically: every worker loads the model, and all of LLVM is slow to load.
execute_process(
  COMMAND ${LLVM_CONFIG_19} --link-static --libfiles amdgpudisassembler mcdisassembler
  OUTPUT_VARIABLE llvm_libraries OUTPUT_STRIP_TRAILING_WHITESPACE)
separate_arguments(llvm_libraries)

file(GLOB sources CONFIGURE_DEPENDS *.c driver/*.c gpu/*.c)
add_library(gpujit_model SHARED ${sources})
set_target_properties(gpujit_model PROPERTIES
  OUTPUT_NAME hsakmt SOVERSION 1 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(gpujit_model SYSTEM PRIVATE ${llvm}/include)

# The model runs where it is built, and its loops over lanes must vectorise in every build type.
target_compile_options(gpujit_model PRIVATE -O2 -ftree-vectorize -march=native -mprefer-vector-width=512
  -fno-math-errno -fno-trapping-math -fno-semantic-interposition)
target_link_options(gpujit_model PRIVATE -B${llvm}/bin -fuse-ld=lld
  LINKER:--gc-sections,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-z,nodelete)
target_link_libraries(gpujit_model PRIVATE ${llvm_libraries} stdc++ m pthread)

add_subdirectory(checks)
