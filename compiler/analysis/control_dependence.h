/* The control dependence graph (Ferrante, Ottenstein and Warren, 1987).
 *
 * Block A depends on the edge from B to S if taking that edge makes A certain to run, and B alone
 * does not: A post-dominates S, but does not strictly post-dominate B. A block in a loop may depend
 * on itself. Blocks that always run depend on a pseudo-entry block, which is NULL here.
 *
 * All returns lead to one virtual exit. So does the latch of a loop that has no way out, so that
 * the blocks of an endless loop have post-dominators too. */
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/support/text.h"

typedef struct control_edge {
    ir_block *branch;   /* NULL for the pseudo-entry */
    uint32_t successor; /* which way it goes */
    ir_block *target;   /* where that leads */
    ir_block *dependent;
} control_edge;

typedef VECTOR(control_edge) control_edges;

typedef struct control_dependence {
    const ir_function *function;
    dominator_tree post_dominators; /* by block index; the virtual exit comes after the blocks */
    control_edges *incoming;
    control_edges *outgoing; /* the pseudo-entry's come after the blocks' */
} control_dependence;

/* Needs analyse_control_flow, and holds until the edges change. */
control_dependence find_control_dependence(const ir_function *function);

/* What `block` depends on. */
const control_edges *control_dependences(const control_dependence *graph, const ir_block *block);
/* What depends on `branch`, which is NULL for the pseudo-entry. */
const control_edges *control_dependents(const control_dependence *graph, const ir_block *branch);

/* A block post-dominates itself. */
bool post_dominates(const control_dependence *graph, const ir_block *later, const ir_block *block);

/* When the edge is taken: "true", "false", "case 1, 2", "default", "entry", or "forever" for the
 * back edge of an endless loop. The value tested is the input of the branch's terminator. */
const char *control_condition(const control_dependence *graph, const control_edge *edge);

/* The graph in Graphviz's language. */
const char *control_dependence_dot(const control_dependence *graph);
