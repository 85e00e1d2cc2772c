/* Turns allocated machine instructions into real ones. */
#pragma once

#include "compiler/x86/assembler.h"

/* The frame, from rsp up: the staging area, the caller's rsp, vector slots, scalar slots. */
enum {
    FRAME_SAVED_STACK = STAGING_BYTES,
    FRAME_SLOTS = STAGING_BYTES + VECTOR_BYTES
};

typedef struct expander {
    assembler out;
    const machine_function *function;
    uint32_t *pool_labels; /* by value: one more than the label of a constant that code reads */
    id_vector pool;
} expander;

uint32_t frame_bytes(const machine_function *function);

/* Any but a branch or X86_LEAVE. */
void expand_instruction(expander *self, const machine_instruction *instruction);
