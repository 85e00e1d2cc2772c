/* What the verifier's stages share. Each returns false once it has reported an error. */
#pragma once

#include "compiler/classfile/class_sets.h"
#include "compiler/classfile/verifier.h"

/* One target of a branch, a jump or a switch. */
typedef struct bytecode_jump {
    uint32_t from;   /* the instruction's position */
    uint32_t target; /* a bytecode index within the code */
    int32_t key;     /* of a switch's case */
} bytecode_jump;

typedef struct verification {
    arena *memory;
    verified_method *result;
    compile_error *error;
    uint32_t index; /* the bytecode index that an error will name */
    uint64_t steps;
    class_sets sets;

    VECTOR(bytecode_jump) jumps; /* in the code's order; a switch's default before its cases */
    id_vector *handlers;         /* for each block, the blocks that may catch its exceptions */
} verification;

/* Fills in the instructions and the jumps. Checks all that needs no context (JVMS 4.9.1). */
bool decode_instructions(verification *self);

/* Fills in the blocks and their handlers. No block straddles an end of a handler's range. */
bool find_blocks(verification *self);

/* Checks the types in all reachable code, tells byte arrays from boolean ones, and lists each
 * instruction's demands. */
bool infer_types(verification *self);

/* Fills in the liveness. */
bool find_live_locals(verification *self);

/* Reports an error at the current index, and returns false. */
bool verification_fail(verification *self, compile_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define reject(self, ...) verification_fail(self, COMPILE_BAD_BYTECODE, __VA_ARGS__)

/* Counts work that is about to be done, and fails if that passes VERIFIER_MAX_STEPS. */
bool spend_steps(verification *self, uint64_t steps);

/* The descriptor of the value that a load, a store or a return moves. */
const char *moved_type(bytecode_opcode opcode);
