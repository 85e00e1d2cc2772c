/* The order of a function's blocks in memory, and the jumps that this order leaves.
 *
 * The hot blocks come first, then the way out of the function, then the cold blocks. Those that
 * came to hold nothing are jumped over. Flipping the low bit of a condition must negate it. */
#pragma once

#include "compiler/machine/machine.h"

typedef struct block_layout {
    const machine_function *function;
    id_vector order;
    uint32_t way_out;      /* stands in `order` as if it were one more block */
    uint32_t *destination; /* by block: where a jump to it may as well go */
} block_layout;

block_layout lay_out_blocks(const machine_function *function);

/* Moves the test at the top of a tight loop to its bottom, where it serves as the jump back. A loop
 * that ends in `leave` has such a test already. */
void rotate_loops(block_layout *layout, uint16_t leave);

#define FALLS_THROUGH UINT32_MAX

typedef struct block_exit {
    uint32_t body_length; /* the instructions before those that the jumps stand for */
    bool is_conditional;
    uint8_t condition;
    uint32_t if_condition;
    uint32_t otherwise;
} block_exit;

/* How the block at this position ends. With two successors, its last instruction branches to the
 * first on its condition. One whose opcode is `leave` takes the way out on its condition. */
block_exit exit_of(const block_layout *layout, uint32_t position, uint16_t leave);
