/* From verified bytecode to SSA, with calls inlined and a guard for each of Java's checks. */
#pragma once

#include "compiler/compiler.h"
#include "compiler/ir/ir.h"

/* Also describes the kernel's arguments in `kernel`, but for their access. The function's sites
 * point into the request's classes. Returns NULL on failure. */
ir_function *build_function(arena *memory, const compile_request *request, compiled_kernel *kernel,
                            compile_error *error);
