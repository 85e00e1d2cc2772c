/* The sm_80 target: PTX text for one work item in each thread. NVIDIA's driver sees to divergence,
 * scheduling and registers, so the optimised SSA is printed much as it stands. */
#pragma once

#include "compiler/target.h"

extern const target ptx_target;

/* Makes every loop count its work with IR_POLL. */
void add_polls(ir_function *function);

enum {
    POLL_PERIOD = 1 << 18 /* the work, in nodes, between two reads of the cancel flag */
};

/* `optimistic` may be NULL. Adds a site for each guard that writes a record. */
text print_ptx(compilation *job, const ir_function *optimistic, const ir_function *exact);
