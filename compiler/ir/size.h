/* The limit on a function's size. Frame states, and the masks of lanes that wait, can grow with the
 * square of a method, so the size of its bytecode does not bound the work. */
#pragma once

#include "compiler/error.h"
#include "compiler/ir/ir.h"

/* Fails with COMPILE_TOO_LARGE past the limit, unless there is an error already. */
void limit_size(const ir_function *function, compile_error *error);
