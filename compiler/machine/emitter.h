/* What every instruction selector uses to build machine code from a linearised function.
 *
 * A pure instruction is shared with an equal one that dominates it, and goes in front of the loops
 * that do not change its operands. A selector can therefore ask for a broadcast or an address each
 * time it needs one, and keep no cache. */
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/machine/machine.h"
#include "compiler/support/table.h"

typedef struct machine_emitter {
    machine_function *function;
    const ir_block *block;          /* whose counterpart, with the same index, is being filled */
    VECTOR(const ir_block *) homes; /* by value: where it is defined */
    table pure;
} machine_emitter;

/* Gives `function` a block for each of `source`'s, with its edges. */
machine_emitter machine_emitter_make(machine_function *function, const ir_function *source);

/* Gives the instruction a result in `bank`, and returns that. */
value_id emit_value(machine_emitter *self, unsigned bank, machine_instruction instruction);
void emit_effect(machine_emitter *self, machine_instruction instruction);
/* Its inputs are for the caller to fill in. */
value_id emit_phi(machine_emitter *self, const ir_block *block, unsigned bank);

/* The one value for a constant with this description, which is a key of `known`. */
value_id constant_value(machine_function *function, table *known, unsigned bank,
                        const void *description);

/* Removes the instructions and phis whose results nothing needs. */
void remove_unused_values(machine_function *function);
