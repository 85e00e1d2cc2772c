/* Decodes and verifies one method, and gives the SSA builder its code in a regular form.
 *
 * Types are inferred (JVMS 4.10.2) and stack maps ignored. Verification proves that every operand
 * has the type that its instruction needs, and that a new object goes to its own class's
 * constructor before any other use. It loads no classes, so wherever code takes one class for
 * another it leaves a demand, for build/claims.c to settle. As in the JVM, checkcast and aastore
 * are left to be checked when they run. */
#pragma once

#include "compiler/classfile/class_file.h"
#include "compiler/classfile/opcodes.h"
#include "compiler/heap.h"
#include "compiler/support/vector.h"

/* Verification can take quadratic time, so it counts its work and ends in COMPILE_TOO_LARGE past
 * this much. A step handles one word of a frame or the like, and allocates a few bytes. */
enum {
    VERIFIER_MAX_STEPS = 1 << 24
};

/* An operand that may be a `found` must be a `wanted`. Both are names of classes. */
typedef struct type_demand {
    uint32_t word; /* of the stack, from its bottom */
    const char *found;
    const char *wanted; /* NULL for BC_AALOAD, whose result is taken for a `found`'s element */
    const struct type_demand *next;
} type_demand;

/* Short and wide forms are gone: BC_ILOAD_2 is BC_ILOAD with operand 2, BC_GOTO_W is BC_GOTO, and
 * BC_TABLESWITCH is BC_LOOKUPSWITCH. Every instruction that pushes a number is BC_LDC. */
typedef struct bytecode {
    bytecode_opcode opcode;
    uint32_t index;                 /* in the method's code */
    uint32_t local;                 /* of a load, a store or BC_IINC */
    int32_t increment;              /* of BC_IINC */
    const class_constant *constant; /* of BC_LDC, and of all that name a class or a member */
    heap_class array;               /* of a primitive array's load or store, and BC_NEWARRAY */
    uint32_t dimensions;            /* of BC_MULTIANEWARRAY */
    const type_demand *demands;
} bytecode;

typedef struct switch_case {
    int32_t key;
    uint32_t successor; /* a position in the block's successors */
} switch_case;

/* A basic block. Successors leave exception handlers out. A conditional branch has two, taken
 * first, which may be the same block. A switch has distinct ones, the default first. */
typedef struct bytecode_block {
    uint32_t first; /* a position in `instructions` */
    uint32_t count;
    id_vector successors;
    VECTOR(switch_case) cases; /* by rising key, without those that go to the default */
} bytecode_block;

/* Block zero is the entry, and may also be a branch target. Unreachable blocks are unchecked. */
typedef struct verified_method {
    const class_file *owner;
    const class_method *method;
    VECTOR(bytecode) instructions;
    VECTOR(bytecode_block) blocks;
    const struct local_liveness *liveness;
} verified_method;

/* `method` must have code. The result lives in `memory`; on failure it is NULL. */
const verified_method *verify_method(arena *memory, const class_file *owner,
                                     const class_method *method, compile_error *error);

/* Whether `local` may be read before it is written, from just before the instruction at this
 * position, on any path, those through exception handlers included. A live local holds a value of
 * one type. A long or a double is live in its first word only. Takes constant time. */
bool local_is_live(const verified_method *method, uint32_t position, uint32_t local);
