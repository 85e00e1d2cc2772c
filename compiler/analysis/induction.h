/* Counted loops: those that an int, stepping by a constant, leaves when it passes a fixed limit. */
#pragma once

#include "compiler/ir/ir.h"

typedef struct counted_loop {
    ir_node *counter; /* a phi of the header */
    ir_node *start;
    int32_t step;
    ir_node *limit; /* defined before the loop */
    bool inclusive; /* the body also runs with the counter at the limit */
    ir_block *body; /* in the blocks that this dominates, the counter has passed the test */
} counted_loop;

/* The counter may still overflow: whoever relies on its range must rule that out. */
bool find_counted_loop(const ir_function *function, const ir_loop *loop, counted_loop *found);
