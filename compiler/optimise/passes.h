/* The optimiser's passes, one to a file. Each needs analyse_control_flow and leaves it true. */
#pragma once

#include "compiler/ir/ir.h"

/* Folds, numbers values, and removes the branches and guards whose outcome is known. */
void simplify(ir_function *function);

/* Removes unused nodes, and resolves every input that is left. */
void remove_dead_code(ir_function *function);

/* Joins each block to a successor that has no other predecessor. */
void merge_blocks(ir_function *function);

/* Turns branches into selects and guards where that is cheaper, skips the empty blocks at the exits
 * of loops, then merges blocks. */
void flatten_branches(ir_function *function);

/* Drops the frames of each guard that no store can precede: such a work item starts again. */
void relax_frame_states(ir_function *function);

/* Replaces new objects by scalars, up to where they escape, then removes the checkpoints. */
void replace_objects(ir_function *function);

/* The same for those that neither escape nor meet a phi, such as arrays after unrolling. */
void replace_lone_objects(ir_function *function);

/* Moves pure nodes out of the loops in which they do not change. */
void hoist_invariants(ir_function *function);
/* In a linearised optimistic version, also tests once what every group would test alike. */
void hoist_assumptions(ir_function *function);
/* Appends a pure node that `loop` does not change to the preheader, or returns false. */
bool hoist_if_invariant(ir_function *function, const ir_loop *loop, ir_node *node);

/* Removes the checks, and weakens the operations, that the ranges of ints make needless. */
void apply_ranges(ir_function *function);

/* Replaces short loops of a known count by copies of their bodies. */
void unroll_loops(ir_function *function);

/* Makes every use of a value outside its loop go through a phi at the loop's exit. Any later
 * simplification undoes this. */
void close_loops(ir_function *function);

/* These three are for the optimistic version alone. */

/* Where a group may be declined. A GPU's groups are wide and its gathers cheap, so it gains only
 * from a row's number being uniform. */
typedef enum declining {
    ACROSS_ROWS,
    AT_ANY_EDGE
} declining;

/* Assumes that a group's indexes are consecutive, where all but a few groups' are. */
void assume_consecutive(ir_function *function, declining where);

/* Trades checks for assumptions that are tested earlier and less often. */
void speculate(ir_function *function);

/* Checks only the lowest and the highest of indexes that differ by constants. */
void merge_checks(ir_function *function);
