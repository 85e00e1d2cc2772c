/* What the shared pipeline asks of a target. A new one is a folder, and a row in target.c. */
#pragma once

#include "compiler/error.h"
#include "compiler/machine/machine.h"
#include "compiler/machine/sites.h"
#include "compiler/support/text.h"

/* Where the versions of a kernel are assembled, one after the other. */
typedef struct code_buffer {
    arena *memory;
    VECTOR(uint8_t) bytes;
    text *listing; /* NULL unless one is wanted */
} code_buffer;

typedef struct target {
    const char *name;
    register_bank banks[BANK_COUNT];

    /* How many work items make a group. The function has its shapes. */
    uint32_t (*choose_lanes)(const ir_function *function, bool optimistic);

    /* False for a node that lower_arithmetic must build from others. */
    bool (*has_instruction)(const ir_node *node);

    void (*select)(const ir_function *source, machine_function *function, site_table *sites);

    /* Appends an allocated function, and gives the offset of its entry. */
    bool (*encode)(const machine_function *function, const char *name, code_buffer *code,
                   uint32_t *entry, compile_error *error);
} target;
