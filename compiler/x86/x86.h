/* The x86-avx2 target: one work item in each 32-bit lane.
 *
 * A varying value takes as many YMM registers as its lanes need, each a machine value of its own. A
 * mask is a vector of all ones or all zeros. Uniform and strided integers live in general
 * registers, and uniform floating-point numbers in every lane of one YMM register. */
#pragma once

#include "compiler/machine/pipeline.h"

extern const machine_target x86_avx2_target;

void x86_select(const ir_function *source, machine_function *function, site_table *sites);
bool x86_encode(const machine_target *self, machine_function *const *versions, code_buffer *code,
                compiled_kernel *kernel, compile_error *error);
