/* How the targets finish for which we write machine code: work items become lanes, and values get
 * registers. */
#pragma once

#include "compiler/machine/machine.h"
#include "compiler/target.h"

/* The optimistic version of a kernel is compiled first. */
enum {
    VERSION_OPTIMISTIC,
    VERSION_EXACT,
    VERSION_COUNT,                  /* that every kernel has */
    VERSION_SCALAR = VERSION_COUNT, /* optimistic too, with one lane; NULL where it is absent */
    MAX_VERSIONS
};

typedef struct machine_target machine_target;

struct machine_target {
    target base;         /* which finishes with compile_to_machine_code */
    const void *details; /* for the target's own use */
    register_bank banks[BANK_COUNT];

    /* Makes a function of groups from one of work items, which has its shapes. */
    ir_function *(*linearise)(ir_function *function, bool optimistic);

    bool loops_over_groups; /* in that function, as opposed to running one */

    /* Whether a function with its shapes should get a scalar version. NULL stands for never. */
    bool (*wants_scalar_version)(const ir_function *function);

    /* False for a node that lower_arithmetic must build from others. */
    bool (*has_instruction)(const ir_node *node);

    void (*select)(const ir_function *source, machine_function *function, site_table *sites);

    /* Sets how many registers each bank of a version may have. The earlier versions have theirs. */
    void (*choose_budget)(const machine_target *self, machine_function *const *versions,
                          unsigned version, uint32_t max_registers);

    /* Writes the allocated versions' code, and tells `kernel` their entries and what they take. */
    bool (*encode)(const machine_target *self, machine_function *const *versions, code_buffer *code,
                   compiled_kernel *kernel, compile_error *error);
};

void compile_to_machine_code(compilation *self, ir_function *function);
