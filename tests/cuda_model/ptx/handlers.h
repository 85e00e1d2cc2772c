/* What each instruction does, for the decoder to choose from. */
#pragma once

#include "tests/cuda_model/ptx/program.h"

#define CONTINUE_AT(next) return (next)->run((next), registers, self)

typedef struct operation {
    const char *mnemonic; /* with underscores for dots */
    const char *types;    /* see operations.h */
    handler *run;
} operation;

/* Returns NULL if there is none. */
const operation *find_operation(const char *mnemonic);

/* The halves of mov.b64's {low, high}. */
handler run_pack, run_high_half;

/* The conditional ones test `a`. A table of `c` jumps follows run_indexed_jump. */
handler run_jump, run_jump_if, run_jump_unless, run_indexed_jump, run_yield, run_exit, run_trap;

typedef enum access_kind {
    LOAD_GLOBAL,
    LOAD_READ_ONLY,
    LOAD_PARAMETER,
    LOAD_LOCAL,
    STORE_GLOBAL,
    STORE_LOCAL,
    ATOMIC_ADD,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE,
    ACCESS_KINDS
} access_kind;

/* The address is a + offset, and the values are b and c. Returns NULL if there is no such form. */
handler *find_access(access_kind kind, uint32_t bytes, bool is_signed);

/* Comes before the parts of a vector access of `c` bytes, and copies its address to `d`. */
handler run_vector_address;
