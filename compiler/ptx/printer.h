/* What the parts of the PTX printer share. Operands are strings in the compilation's arena.
 *
 * The text keeps to a small subset: one instruction to a line, numbered registers in five classes,
 * guards only on `bra` and `ret`, and no calls, vectors, shared or local memory. */
#pragma once

#include "compiler/analysis/memory.h"
#include "compiler/gpu_launch.h"
#include "compiler/ptx/ptx.h"

/* How PTX spells a type. A reference is an i32. */
typedef struct ptx_type {
    const char *number; /* for arithmetic */
    const char *bits;   /* for logic */
    const char *plain;  /* for declarations and moves */
    char letter;        /* of its registers */
} ptx_type;

extern const ptx_type ptx_types[TYPE_COUNT];

typedef struct ptx_printer {
    arena *memory;
    site_table *sites;
    text hot;
    text cold; /* what follows all versions */
    text *out; /* one of those two */
    uint32_t register_counts[TYPE_COUNT];
    uint32_t label_count;

    /* Set by the prologue. */
    const char *heap;
    const char *x;
    const char *y;
    const char *clock;
    const char *truth[2];
    const char **arguments;
    const char **argument_addresses;
    const char **argument_lengths; /* NULL for those that the launch does not give */

    /* Of the version that is being printed. */
    const ir_function *function;
    array_set stored;
    const char **registers; /* by node */
    bool *shows_bits;       /* by node: some user could tell one NaN from another */
    bool follows_volatile;  /* the last access was */
} ptx_printer;

/* Prints one instruction. */
#define print_line(self, format, ...) text_append((self)->out, "\t" format ";\n", __VA_ARGS__)

const char *new_register(ptx_printer *self, ir_type type);
const char *new_label(ptx_printer *self, const char *purpose);
void print_label(ptx_printer *self, const char *label);

/* The node's register, or a constant. */
const char *operand_of(ptx_printer *self, const ir_node *node);

/* Prints an instruction whose result is a new register, and returns that. */
const char *compute(ptx_printer *self, ir_type type, const char *opcode, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Finds it again, where a register that held it from the start would be one too many. */
const char *print_row(ptx_printer *self);

const char *load_parameter(ptx_printer *self, ir_type type, size_t offset);
#define LAUNCH_FIELD(self, type, field) load_parameter(self, type, offsetof(gpu_launch, field))

/* The address of the object that a reference leads to. */
const char *print_address(ptx_printer *self, const char *reference);
const char *object_address(ptx_printer *self, const ir_node *object);

/* Takes a pure node that reads no header. */
void print_arithmetic(ptx_printer *self, const ir_node *node);
/* Takes a node that has an array, or one that reads a header. */
void print_access(ptx_printer *self, const ir_node *node);
void print_fence(ptx_printer *self, fence_kind kind);
/* Ends the thread if the run is known to be cancelled. */
void print_cancel_check(ptx_printer *self);
/* What a thread does once the guard has failed, up to its end. */
void print_deoptimization(ptx_printer *self, const ir_node *guard);
