/* What AVX2 cannot do to a vector's worth of elements is done a lane at a time, on operands that
 * wait in the frame's staging area. These sequences use rax, rcx and rdx.
 *
 * The staged indexes are ints to scale, or else byte offsets of `immediate` = 8 bytes each. An
 * element has `bytes`, and `address` is where it would be for an index of zero. */
#pragma once

#include "compiler/x86/assembler.h"

/* A scatter or an atomic, for the lanes whose bits are set in eax. There must be one. */
void expand_for_active_lanes(assembler *out, const machine_instruction *access,
                             x86_operand address);
void expand_scatter_all(assembler *out, const machine_instruction *scatter, x86_operand address);
void expand_add_total(assembler *out, const machine_instruction *add, x86_operand address);
/* Reads a register's worth of elements, from lane `condition` on, by way of `spare`. Their indexes
 * are staged, or for X86_READ_STRIDED they lie `immediate` bytes apart. */
void expand_read_lanes(assembler *out, const machine_instruction *read, x86_operand address,
                       x86_operand result, x86_operand spare);
void expand_read_rows(assembler *out, const machine_instruction *read, x86_operand address,
                      x86_operand result);
