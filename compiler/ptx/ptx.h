/* The sm_80 target: PTX text for one work item in each thread. NVIDIA's driver sees to divergence,
 * scheduling and registers, so the optimised SSA is printed much as it stands. */
#pragma once

#include "compiler/target.h"

extern const target ptx_target;

enum {
    POLL_PERIOD = 1 << 16 /* the work, in nodes, between two looks for a cancellation */
};

typedef enum unrolling {
    UNROLL_NOTHING,
    UNROLL_IN_ORDER,
    UNROLL_IN_STEP /* checks may change places, so only for an optimistic version */
} unrolling;

/* Makes every loop count its work with IR_POLL, and unrolls the small ones. */
void prepare_loops(ir_function *function, unrolling how);

/* In an optimistic version, joins the checks of a block into as few assumptions as it can. */
void gather_checks(ir_function *function);

/* `optimistic` may be NULL. Adds a site for each guard that writes a record. */
text print_ptx(compilation *job, const ir_function *optimistic, const ir_function *exact);

static inline bool is_check(const ir_node *node) {
    return node->operation == IR_GUARD || node->operation == IR_ASSUME;
}
