/* From Java's operations on one work item to a machine's operations on a group of lanes. Nothing
 * here knows which machine. */
#pragma once

#include "compiler/ir/ir.h"

/* Replaces each switch by a tree of branches, and each floating-point remainder by a loop. */
void lower_control(ir_function *function);

/* Returns a function that runs a whole range of work items, `lanes` at a time, and has only uniform
 * branches. `function` needs closed loops and analyse_divergence.
 *
 * The exact version masks off the lanes past the range's end. The optimistic one runs only full
 * groups, and declines a group where a guard fails before any lane has stored. */
ir_function *linearise(ir_function *function, uint32_t lanes, bool optimistic);

/* The same for a machine that is given one group at a time, which starts at the range's start. */
ir_function *linearise_one_group(ir_function *function, uint32_t lanes, bool optimistic);

/* Builds the arithmetic that the machine lacks from what it has. Needs analyse_divergence. */
void lower_arithmetic(ir_function *function, bool (*has_instruction)(const ir_node *node));

/* In a linearised function, tests a whole group with scalar operations where its shapes allow. */
void scalarise_tests(ir_function *function);
