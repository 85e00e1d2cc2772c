/* From verified bytecode to SSA, with calls inlined and a guard for each of Java's checks. */
#pragma once

#include "compiler/compiler.h"
#include "compiler/ir/ir.h"

typedef struct kernel_builder kernel_builder;

/* Finds the kernel and checks the request. NULL on failure. */
kernel_builder *kernel_builder_make(arena *memory, const compile_request *request,
                                    compile_error *error);

/* Also describes the kernel's arguments in `kernel`, but for their access. The function's sites
 * point into the request's classes. Returns NULL on failure. */
ir_function *build_function(kernel_builder *builder, compiled_kernel *kernel);

/* In the functions built from now on, making such a record there deoptimizes. */
void refuse_allocation(kernel_builder *builder, const source_position *position);

/* The same from the request's IR text. */
ir_function *read_function(arena *memory, const compile_request *request, compiled_kernel *kernel,
                           compile_error *error);
