/* Which values and branches differ between the lanes of a group. */
#pragma once

#include "compiler/ir/ir.h"

/* Sets each node's shape, each block's divergent_join and each loop's `divergent`.
 *
 * A function that describes one work item must have closed loops (see close_loops), so that a value
 * which is uniform inside a loop has a phi to be varying in after a divergent exit. A linearised
 * function has no divergent branch, and its shapes follow from its data flow alone. */
void analyse_divergence(ir_function *function);

/* The shape of a node other than a phi, from those of its inputs. */
ir_shape infer_shape(const ir_node *node);
