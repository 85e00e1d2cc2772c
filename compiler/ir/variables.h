/* Mutable variables, for passes that would otherwise have to place phis themselves. */
#pragma once

#include "compiler/ir/builder.h"

uint32_t add_variable(ir_function *function, ir_type type);
ir_node *emit_get(ir_builder *at, uint32_t variable);
void emit_set(ir_builder *at, uint32_t variable, ir_node *value);

/* Variables for a few values at a time, handed out again by type after each rewind. Code that can
 * share variables in this way needs fewer phis. */
typedef struct variable_pool {
    id_vector by_type[TYPE_COUNT];
    uint32_t taken[TYPE_COUNT];
} variable_pool;

uint32_t pool_take(ir_function *function, variable_pool *pool, ir_type type);
void pool_rewind(variable_pool *pool);

/* Puts the variables from `first` on into SSA form, and forgets them. One that has not been set is
 * undefined. Needs analyse_control_flow. It leaves unused phis and unresolved inputs. */
void promote_variables(ir_function *function, uint32_t first);

/* Sends each value that has a variable through it, to every use in another block. `variable_of` is
 * by node id, and holds one more than the variable's number, or zero. */
void pass_through_variables(ir_function *function, const uint32_t *variable_of, uint32_t count);

/* Adds phis for the values that no longer dominate their uses, though they are computed first on
 * every path that really runs. Needs analyse_control_flow. */
void restore_dominance(ir_function *function);
