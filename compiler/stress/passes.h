/* The passes behind the stress modes of compiler/stress.h. */
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/stress.h"

/* Whether one of the modes switches off the pass of this name. */
bool is_switched_off(stress_set modes, const char *pass);

/* Numbers the guards, and makes each fail for the work items whose x has its number as remainder.
 * An optimistic version keeps the guards that would only decline the group. */
void fail_guards_in_turn(ir_function *function, bool optimistic);

/* For an optimistic version. */
void decline_every_group(ir_function *function);

/* In a linearised function, after analyse_divergence. */
void put_junk_in_inactive_lanes(ir_function *function);
