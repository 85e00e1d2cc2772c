/* Dominators, loops and the order of blocks. */
#pragma once

#include "compiler/ir/ir.h"

/* Brings a function with reducible control flow into the form that passes expect. Call it after any
 * change to the edges. It drops unreachable blocks, gives each loop a preheader and one latch, and
 * orders and renumbers the blocks so that:
 *
 *   - every edge goes forward, but for those from a latch to its header;
 *   - the blocks of a loop are consecutive;
 *   - the blocks that a block dominates, within its loop, follow it directly. */
void analyse_control_flow(ir_function *function);

/* The function's edges, by block index. */
graph control_flow_graph(arena *memory, const ir_function *function);

/* Whether every loop has one entry. */
bool is_reducible(const ir_function *function);

ir_block *common_dominator(ir_block *left, const ir_block *right);
