/* What the shared pipeline asks of a target. A new one is a folder, and a row in target.c. */
#pragma once

#include "compiler/compiler.h"
#include "compiler/machine/machine.h"
#include "compiler/machine/sites.h"
#include "compiler/support/text.h"

/* Where the versions of a kernel are assembled, one after the other. */
typedef struct code_buffer {
    arena *memory;
    VECTOR(uint8_t) bytes;
    text *listing; /* NULL unless one is wanted */
} code_buffer;

/* The optimistic version of a kernel is compiled first. */
enum {
    VERSION_OPTIMISTIC,
    VERSION_EXACT,
    VERSION_COUNT
};

struct target {
    const char *name;
    const void *details; /* for the target's own use */
    register_bank banks[BANK_COUNT];

    /* Makes a function of groups from one of work items, which has its shapes. */
    ir_function *(*linearise)(ir_function *function, bool optimistic);

    /* False for a node that lower_arithmetic must build from others. */
    bool (*has_instruction)(const ir_node *node);

    void (*select)(const ir_function *source, machine_function *function, site_table *sites);

    /* Sets how many registers each bank of a version may have. The earlier versions have theirs. */
    void (*choose_budget)(const target *self, machine_function *const *versions, unsigned version,
                          uint32_t max_registers);

    /* Writes the allocated versions' code, and tells `kernel` their entries and what they take. */
    bool (*encode)(const target *self, machine_function *const *versions, code_buffer *code,
                   compiled_kernel *kernel, compile_error *error);
};
