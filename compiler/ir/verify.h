/* Checks that a function is well formed: its edges, its types, and that each value is defined
 * wherever it is used. It trusts no analysis that is stored in the function. */
#pragma once

#include "compiler/error.h"
#include "compiler/ir/ir.h"

bool ir_verify(const ir_function *function, compile_error *error);
