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

/* Zero unless `node` is a phi of the loop that gains a constant each time around. */
int32_t step_of(const ir_loop *loop, const ir_node *node);

/* The counter may still overflow: whoever relies on its range must rule that out. */
bool find_counted_loop(const ir_function *function, const ir_loop *loop, counted_loop *found);

/* Whether a loop is small, and sure to end: after at most a thousand trips, or with `walks_count`,
 * after one pass over an array, because each trip reaches the element that its counter names. */
bool is_brief(const ir_function *function, const ir_loop *loop, bool walks_count);
